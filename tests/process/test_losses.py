"""When gpucheck ends a process, it does end, and what exit would have written is written."""

import fcntl
import os
import signal
import subprocess
import time

import pytest
from harness import JSON, built, reports, run

ABORTED = -signal.SIGABRT
BAD = "CUFFT_INVALID_PLAN"
FILES = ("stdio", "global", "atexit", "library")
# An obstacle leaves threads behind, or stands where a sanitizer's own handler of crashes would.
QUIET = {
    "ASAN_OPTIONS": "handle_segv=0",
    "TSAN_OPTIONS": "handle_segv=0:report_thread_leaks=0:report_signal_unsafe=0:atexit_sleep_ms=0",
}


def written(directory):
    return [name for name in FILES if (directory / name).exists() and (directory / name).read_text() == "kept"]


def names(text):
    return [report["name"] for report in reports(text)]


def start(directory, *scene, **streams):
    directory.mkdir(exist_ok=True)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen(
        [built("LOSSES"), *scene], cwd=directory, env=os.environ | JSON | QUIET, text=True, **streams
    )


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("exit", 1),
        *((ending, ABORTED) for ending in ("abort", "uncaught", "noexcept", "worker", "own-terminate", "at-exit")),
        ("terminate-exits", 42),
        ("hook-exits", 42),
    ],
)
def test_every_ending_writes_the_files(tmp_path, ending, status):
    result = run(built("LOSSES"), ending, cwd=tmp_path, env=JSON | QUIET)
    assert (result.returncode, names(result.stderr), written(tmp_path)) == (status, [BAD], list(FILES))


@pytest.mark.parametrize(("ending", "status"), [("exit", 1), ("abort", ABORTED), ("uncaught", ABORTED)])
@pytest.mark.parametrize(
    ("obstacle", "more"),
    [
        ("reader", []),
        ("unjoined", []),
        ("destructor-crashes", ["GPUCHECK_NOTICE"]),
        ("destructor-aborts", []),
        ("destructor-fails", ["CUBLAS_STATUS_INVALID_VALUE"]),
        ("worker-crashes", []),
        ("worker-meets-shutdown", []),
        ("handler-crashes", ["GPUCHECK_NOTICE"]),
        ("main-returns", []),
        ("main-returns-in-hook", []),
    ],
)
def test_what_goes_wrong_meanwhile_changes_neither_the_files_nor_the_status(tmp_path, ending, status, obstacle, more):
    result = run(built("LOSSES"), ending, obstacle, cwd=tmp_path, env=JSON | QUIET)
    assert (result.returncode, names(result.stderr), written(tmp_path)) == (status, [BAD, *more], list(FILES))


def test_a_process_that_is_stuck_is_gone_within_a_minute(tmp_path):
    obstacles = ["destructor-blocks", "hook-blocks", "handler-blocks", "much-stdout"]
    # All at once, since each takes most of that minute.
    scenes = [(ending, obstacle) for ending in ("exit", "abort", "uncaught") for obstacle in obstacles]
    if os.environ["SANITIZER"] == "thread":
        scenes = [scene for scene in scenes if scene[1] != "much-stdout"]  # its abort and _exit flush stdout
    processes = {scene: start(tmp_path / "-".join(scene), *scene) for scene in scenes}
    deadline = time.monotonic() + 60
    try:
        for scene, process in processes.items():
            assert process.wait(timeout=deadline - time.monotonic()) == (1 if scene[0] == "exit" else ABORTED), scene
            assert names(process.stderr.read()) == [BAD, "GPUCHECK_NOTICE"], scene
            assert written(tmp_path / "-".join(scene)) == list(FILES), scene
    finally:
        for process in processes.values():
            process.kill()
            process.communicate()


@pytest.mark.parametrize("ending", ["exit", "abort", "uncaught"])
def test_the_report_and_the_files_come_before_a_slow_stdout_which_is_kept_too(tmp_path, ending):
    if os.environ["SANITIZER"] == "thread":
        pytest.skip("ThreadSanitizer's exit handler waits for stdout itself")
    with start(tmp_path, ending, "much-stdout") as process:
        assert BAD in process.stderr.readline()
        while written(tmp_path) != list(FILES):
            assert process.poll() is None
            time.sleep(0.01)
        assert len(process.stdout.read()) == 200_000


def test_a_slow_reader_gets_all_of_an_unsynchronised_cout_once(tmp_path):
    with start(tmp_path, "abort", "much-cout") as process:
        assert BAD in process.stderr.readline()
        time.sleep(1)
        assert len(process.stdout.read()) == 66_000


@pytest.fixture
def full_pipe():
    """The two ends of a non-blocking pipe with no room in it."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    os.write(writer, b"\n" * fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ))
    with open(reader) as text:
        yield text, writer


@pytest.mark.parametrize("ending", ["exit", "uncaught"])
def test_a_fatal_report_waits_for_a_late_reader(tmp_path, full_pipe, ending):
    text, writer = full_pipe
    with start(tmp_path, ending, stderr=writer):
        os.close(writer)
        time.sleep(3)
        assert names(text.read()) == [BAD]


@pytest.mark.parametrize("env", [{}, {"SLURM_PROCID": "0"}])
def test_warnings_do_not_wait_for_a_reader_and_reach_it_later(full_pipe, env):
    text, writer = full_pipe
    command = [built("ENDINGS"), "many-warnings"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=writer, env=os.environ | JSON | env) as process:
        os.close(writer)
        assert process.stdout.readline() == b"went on\n"
        assert [report["line"] for report in reports(text.read())] == list(range(1000))


def test_warnings_under_slurm_do_not_each_wait_for_the_launcher():
    # A quarter of a second for each would take the run past its limit.
    reader, writer = os.pipe()
    fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 1 << 20)
    assert run(built("ENDINGS"), "many-warnings", stderr=writer, env={"SLURM_PROCID": "0"}).stdout == "went on\n"
    os.close(writer)
    with open(reader) as text:
        assert text.read().count("rank 0") == 1000
