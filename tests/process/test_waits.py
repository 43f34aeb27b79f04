"""The guard, linked and preloaded, on the stand-in driver's held fault."""

import gzip
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from harness import JSON, ROOT, built, reports, run, stand_in, succeed

DUMP = ROOT / "tests/dumps/gather.core"
LINE = "at faults.cu:20"


@pytest.fixture
def env(tmp_path):
    yield stand_in(FAKE_DUMP=str(DUMP), TMPDIR=str(tmp_path))
    assert not list(tmp_path.glob("gpucheck-dumps-*"))


@pytest.fixture(params=["linked", "wrapped"])
def waits(request, env):
    if request.param == "linked":
        return lambda way, **more: run(built("WAITS_LINKED"), way, env=env | more | {"GPUCHECK_LOCATE": "1"})
    return lambda way, **more: run(built("LOCATE"), "--", built("WAITS"), way, env=env | more)


def test_without_the_guard_the_stand_in_lets_a_wait_succeed(env, tmp_path):
    env = env | {"CUDA_ENABLE_COREDUMP_ON_EXCEPTION": "1"}
    assert succeed(built("WAITS"), "then-leave", env=env, cwd=tmp_path).stdout == "0\n"


@pytest.mark.parametrize("way", ["import", "poll", "event", "dlsym", "copy", "procedure"])
def test_every_way_of_waiting_meets_the_fault_and_the_programs_status_stands(waits, way):
    result = waits(way)
    assert (result.returncode, result.stdout, result.stderr.count(LINE)) == (3, "700\n", 1), result.stderr
    assert "gpucheck-locate --" not in result.stderr


@pytest.mark.parametrize(
    ("way", "settings"),
    [
        ("import", {"FAKE_LATE_MS": "500"}),
        ("import", {"FAKE_LOST": "1"}),
        ("launch", {"FAKE_LATE_MS": "500", "CUDA_LAUNCH_BLOCKING": "1"}),
        ("import", {"FAKE_FAULT": "trap", "FAKE_HELD_MS": "500"}),
        ("import", {"FAKE_FAULT": "load", "FAKE_LOST": "1"}),
        ("import", {"FAKE_FAULT": "trap", "FAKE_LOST": "1"}),
        ("import", {"FAKE_FAULT": "assert", "FAKE_LOST": "1"}),
        ("with-surface", {"FAKE_FAULT": "surface", "FAKE_LATE_MS": "500"}),
        ("with-surface", {"FAKE_FAULT": "surface", "FAKE_LOST": "1"}),
        ("import", {"FAKE_FAULT": "surface", "FAKE_LATE_MS": "500", "FAKE_NO_BARRIER": "1"}),
        (
            "import",
            {"FAKE_FAULT": "surface", "FAKE_LATE_MS": "500", "CUDA_COREDUMP_GENERATION_FLAGS": "no_errbar_at_exit"},
        ),
        ("import", {"FAKE_LATE_MS": "500", "FAKE_MODULE": "550"}),
        ("import", {"FAKE_LATE_MS": "500", "FAKE_MODULE": "560"}),
    ],
)
def test_a_wait_meets_each_kind_of_fault_however_late_its_dump_is(waits, way, settings):
    result = waits(way, **settings)
    assert (result.returncode, result.stdout, result.stderr.count(LINE)) == (3, "700\n", 1), result.stderr


@pytest.mark.parametrize(("way", "fault"), [("exit", "store"), ("exit", "surface"), ("reset", "store")])
def test_a_fault_that_the_driver_has_lost_is_found_at_the_end(waits, way, fault):
    result = waits(way, FAKE_FAULT=fault, FAKE_LOST="1")
    assert (result.returncode, result.stderr.count(LINE)) == (1, 1), result.stderr


@pytest.mark.parametrize(
    ("device", "module", "reason"),
    [
        ("other", "580", "this driver has no nvidia-uvm module"),
        ("nvidia-uvm", "580", "nvidia-uvm-tools: No such file or directory"),
        (None, "0", "nvidia-uvm-tools: it does not tell of faults"),
    ],
)
def test_dumps_stay_off_where_the_module_does_not_tell_of_faults(waits, tmp_path, device, module, reason):
    settings = {"FAKE_MODULE": module}
    if device:
        (tmp_path / device).touch()
        settings["FAKE_UVM"] = str(tmp_path / device)
    result = waits("import", **settings)
    assert (result.returncode, result.stdout, result.stderr.count(reason)) == (3, "700\n", 1), result.stderr
    assert LINE not in result.stderr


@pytest.mark.parametrize("lost", ["0", "1"])
@pytest.mark.parametrize(
    ("way", "printed"), [("host-function", "called\n"), ("stream-callback", "called with 0\ncalled with 700\n")]
)
def test_a_host_function_does_not_pass_a_fault(waits, way, printed, lost):
    result = waits(way, FAKE_LOST=lost)
    assert (result.stdout, result.stderr.count(LINE)) == (printed + "700\n", 1), result.stderr


def test_a_callback_gets_710_for_a_device_assert(waits):
    result = waits("stream-callback", FAKE_DUMP=str(DUMP.with_name("asserts.core")), FAKE_STATUS="719")
    assert result.stdout == "called with 0\ncalled with 710\n710\n", result.stderr


@pytest.mark.parametrize("fault", ["store", "trap", "assert"])
def test_a_context_that_has_faulted_is_not_resumed_after_its_dump(waits, fault):
    result = waits("import", FAKE_FAULT=fault, FAKE_RESUME="told")
    assert (result.stdout, "the kernels stay" in result.stderr) == ("700\n", True), result.stderr


def test_but_it_is_for_a_tool_that_writes_no_dump(waits, tmp_path):
    nowhere = {"CUDA_COREDUMP_FILE": f"{tmp_path}/missing/dump.%p"}
    assert "the kernels go on" in waits("import", FAKE_RESUME="told", **nowhere).stderr


def test_and_for_a_driver_that_returns_the_fault_only_then(waits):
    result = waits("import", FAKE_FAULT="trap", FAKE_RESUME="needed")
    assert (result.returncode, result.stdout, result.stderr.count(LINE)) == (3, "700\n", 1), result.stderr


def test_dumps_stay_off_under_mps(waits):
    result = waits("import", FAKE_MPS="1")
    assert (result.returncode, result.stdout, result.stderr.count("MPS")) == (3, "700\n", 1), result.stderr
    assert LINE not in result.stderr


def test_the_users_own_dumps_are_still_guarded_and_read_under_mps(waits, tmp_path):
    own = {"CUDA_ENABLE_COREDUMP_ON_EXCEPTION": "1", "CUDA_COREDUMP_FILE": f"{tmp_path}/mine.%p"}
    result = waits("import", FAKE_MPS="1", **own)
    assert (result.returncode, result.stdout, result.stderr.count(LINE)) == (3, "700\n", 1), result.stderr


@pytest.mark.parametrize("way", ["reset", "release", "exit", "exit-on-thread"])
def test_a_context_outlasts_its_dump_and_the_fault_is_not_lost(waits, way):
    result = waits(way)
    assert (result.returncode, result.stderr.count(LINE)) == (1, 1), result.stderr


def test_a_fault_is_reported_when_the_program_aborts(waits):
    result = waits("abort")
    assert (result.returncode, result.stderr.count(LINE)) == (-signal.SIGABRT, 1), result.stderr


@pytest.mark.parametrize(
    ("way", "status"), [("import", 3), ("queue", 3), ("reset", 1), ("exit", 1), ("_exit", 4), ("abort", -6)]
)
def test_a_fault_that_is_returned_before_its_dump_is_still_located(waits, way, status):
    result = waits(way, FAKE_EARLY="1")
    assert (result.returncode, result.stderr.count(LINE)) == (status, 1), result.stderr


def test_a_call_that_does_not_wait_is_left_alone_whatever_its_arguments_are_called(waits):
    assert waits("healthy").stdout == "0 fences\n"


def test_the_linked_and_the_preloaded_guard_are_one(env):
    result = run(built("LOCATE"), "--", built("WAITS_LINKED"), "copy", env=env | {"GPUCHECK_LOCATE": "1"})
    assert (result.returncode, result.stdout, result.stderr.count(LINE)) == (3, "700\n", 1)


@pytest.mark.parametrize("way", ["import", "copy"])
def test_a_plugin_loaded_late_covers_its_own_waits_and_says_what_it_cannot(env, way):
    result = run(built("PLUGIN_HOST"), "init", built("WAITS_PLUGIN"), way, env=env | {"GPUCHECK_LOCATE": "1"})
    assert (result.returncode, result.stdout, result.stderr.count(LINE)) == (0, "700\n", 1)
    assert result.stderr.count("`gpucheck-locate -- COMMAND`") == 1


def test_two_plugins_have_one_locator(env, tmp_path):
    second = shutil.copy(built("WAITS_PLUGIN"), tmp_path)
    libraries = Path(built("LOCATE")).parent
    env = env | {"GPUCHECK_LOCATE": "1", "LD_LIBRARY_PATH": f"{libraries}:{libraries.parent}:{env['LD_LIBRARY_PATH']}"}
    result = run(built("PLUGIN_HOST"), built("WAITS_PLUGIN"), second, "import", env=env)
    assert (result.returncode, result.stdout, result.stderr.count(LINE)) == (0, "700\n", 1)


def test_a_linked_program_still_finds_symbols_relative_to_itself():
    # Seen from the shared library itself, there would be no next one. A static one is part of the program.
    is_shared = ".so" in Path(os.environ["LINK"].split()[0]).suffixes
    assert ("libgpucheck-locate.so" in succeed(built("LOCATED"), "next-locator").stdout) == is_shared


def test_a_percent_sign_in_tmpdir_does_not_lose_the_fault(env, tmp_path):
    (tmp_path / "%p").mkdir()
    env = env | {"TMPDIR": str(tmp_path / "%p"), "GPUCHECK_LOCATE": "1"}
    assert LINE in run(built("WAITS_LINKED"), "import", env=env).stderr


def test_a_compressed_dump_is_found_and_read(env, tmp_path):
    (tmp_path / "packed").write_bytes(gzip.compress(DUMP.read_bytes()))
    env = env | {
        "CUDA_COREDUMP_FILE": f"{tmp_path}/dump.%p",
        "FAKE_DUMP": str(tmp_path / "packed"),
        "FAKE_SUFFIX": ".gz",
    }
    assert LINE in run(built("LOCATE"), "--", built("WAITS"), "import", env=env).stderr
    (tmp_path / "packed").write_bytes(gzip.compress(b"text"))
    assert "does not unpack" in run(built("LOCATE"), tmp_path / "packed").stderr


def test_a_missing_dump_writer_is_named(tmp_path):
    shutil.copy(built("FAKE_DRIVER"), tmp_path / "libcuda.so.1")
    env = {"LD_LIBRARY_PATH": str(tmp_path), "GPUCHECK_LOCATE": "1", "FAKE_DUMP": ""}
    assert "needs libcudadebugger.so.1" in run(built("LOCATED"), "start", "fault", "warn", env=env).stderr


def test_a_dump_gives_the_launch():
    (fault,) = reports(run(built("LOCATE"), "--json", DUMP, env=JSON).stdout)
    assert (fault["grid_size"], fault["block_size"], fault["arguments"][1]) == ([4, 1, 1], [64, 1, 1], str(1 << 34))


def test_a_script_without_an_interpreter_line_runs(tmp_path):
    (tmp_path / "script").write_text("exit 7\n")
    (tmp_path / "script").chmod(0o700)
    assert run(built("LOCATE"), "--", tmp_path / "script").returncode == 7


def test_the_preloaded_library_outlives_the_wrapper():
    assert Path(run(built("LOCATE"), "--", "sh", "-c", 'printf %s "${LD_PRELOAD%%:*}"').stdout).is_file()


COUNT_SIGNALS = """
import signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGRTMIN])
print(flush=True)
signal.sigwait([signal.SIGRTMIN])
print("twice" if signal.sigtimedwait([signal.SIGRTMIN], 0.2) else "once")
"""


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_one_signal_arrives_once(send):
    command = [built("LOCATE"), "--", sys.executable, "-c", COUNT_SIGNALS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        process.stdout.readline()
        send(process.pid, signal.SIGRTMIN)  # these are queued, so a second one cannot hide
        assert process.stdout.read() == "once\n"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGXCPU, signal.SIGHUP])
def test_the_command_ends_with_the_wrapper(number, tmp_path):
    command = [built("LOCATE"), "--", "sh", "-c", "echo; sleep 2; echo survived"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"TMPDIR": str(tmp_path)}) as process:
        process.stdout.readline()
        time.sleep(0.05)
        process.send_signal(number)
        assert (process.stdout.read(), process.wait()) == (b"", -number)
