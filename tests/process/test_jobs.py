"""The locator in a job: each of its faults once, no other's, and nothing left on disk."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import JSON, ROOT, built, reports, run, stand_in

DUMPS = ROOT / "tests/dumps"
FIRST, SECOND = "gather(float*, long) at faults.cu:20", "misaligned address"
ON = {"GPUCHECK_LOCATE": "1"}
MODES = ["linked", "wrapped", "both"]


class Job:
    def __init__(self, directory):
        self.temporary, self.work = directory / "tmp", directory / "work"
        self.temporary.mkdir()
        self.work.mkdir()
        dumps = {"FAKE_DUMP": str(DUMPS / "gather.core"), "NEXT_DUMP": str(DUMPS / "misalign.core")}
        self.env = stand_in(TMPDIR=str(self.temporary), **dumps)

    def command(self, mode, steps, options=()):
        wrapper = [] if mode == "linked" else [built("LOCATE"), *options, "--"]
        return [*wrapper, built("UNLOCATED" if mode == "wrapped" else "LOCATED"), *steps.split()]

    def run(self, mode, steps, *options, **env):
        env = self.env | ({} if mode == "wrapped" else ON) | env
        return run(*self.command(mode, steps, options), env=env, cwd=self.work, timeout=25)

    def start(self, mode, steps):
        env = os.environ | self.env | ({} if mode == "wrapped" else ON)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(self.command(mode, steps), env=env, text=True, **pipes)

    def shell(self, script, **env):
        return run(built("LOCATE"), "--", "sh", "-c", script, env=self.env | env, cwd=self.work, timeout=25)

    def left(self):
        return sorted(self.temporary.rglob("*"))


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


def counts(result):
    return result.stderr.count(FIRST), result.stderr.count(SECOND)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("first", ["wait warn", ""])
def test_a_fault_after_a_reset_has_its_own_kernel_and_passes_no_wait(job, mode, first):
    result = job.run(mode, f"start fault {first} reset start wait fault wait warn")
    assert result.stdout.split() == [*["700"] * bool(first), "0", "700"]
    assert (counts(result), job.left()) == ((1, 1), [])


def test_a_check_after_a_reset_carries_the_second_fault_or_none(job):
    first, second = reports(job.run("linked", "start fault reset start fault warn", **JSON).stderr)
    assert (first["fault"]["kind"], second["name"], second["fault"]["line"]) == (SECOND, "GPUCHECK_UNCHECKED_FAULT", 20)
    result = job.run("linked", "start fault warn reset start fault warn", NEXT_DUMP="")
    assert (counts(result), "wrote no dump" in result.stderr) == ((1, 0), True)


def test_a_fault_that_outlives_a_reset_is_located(job):
    (report,) = reports(job.run("linked", "start fault reset-in-vain", **JSON).stderr)
    assert ("Retain" in report["expression"], report["fault"]["line"]) == (True, 20)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("ending", ["", "_Exit", "term", "idle kill"])
def test_a_forked_workers_fault_fails_the_job(job, mode, ending):
    result = job.run(mode, f"fork start fault {ending} parent join")
    assert (result.returncode, counts(result), job.left()) == (1, (1, 0), []), result.stderr


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("ending", "status"), [("_Exit", 1), ("term", -signal.SIGTERM), ("abort-for-another-reason", -signal.SIGABRT)]
)
def test_a_fault_is_reported_however_the_process_ends(job, mode, ending, status):
    result = job.run(mode, f"start fault {ending}")
    assert (result.returncode, counts(result), job.left()) == (status, (1, 0), []), result.stderr


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("before", ["", "start", "start fault", "start fault warn"])
def test_an_abort_from_inside_malloc_ends_the_process(job, mode, before):
    if os.environ["SANITIZER"] != "none":
        pytest.skip("the sanitizers' own allocators catch the mistake first")
    result = job.run(mode, f"{before} free-twice")
    assert counts(result) == (int("fault" in before), 0), result.stderr
    assert (result.returncode, "double free" in result.stderr) == (-signal.SIGABRT, True), result.stderr


def test_a_program_that_handles_the_signal_and_passes_it_on_goes_on(job):
    result = job.run("linked", "start chain-term term wait")
    assert (result.returncode, result.stdout) == (0, "0\n")


@pytest.mark.parametrize("later", ["linked", "wrapped"])
def test_a_later_run_reads_and_clears_what_a_killed_process_left(job, later):
    assert job.run("linked", "start fault idle kill").stderr == ""
    result = job.run(later, "start")
    assert (result.returncode, counts(result), job.left()) == (0, (1, 0), [])
    assert "an earlier run, not this one" in result.stderr


@pytest.mark.parametrize("ending", ["term", "kill", "_Exit", "exec"])
def test_a_healthy_process_leaves_nothing_of_size_and_only_until_the_next_run(job, ending):
    assert job.run("linked", f"start {ending}").stderr == ""
    assert sum(path.stat().st_size for path in job.left() if path.is_file()) < 1000
    assert (job.run("linked", "start").stderr, job.left()) == ("", [])


@pytest.mark.parametrize("mode", MODES)
def test_a_live_job_is_private_and_is_left_alone(job, mode):
    with job.start(mode, "fork start fault idle kill parent join start close-files ask fault warn") as process:
        process.stdout.readline()
        before = job.left()
        assert {path.stat().st_mode & 0o777 for path in before if path.is_dir()} == {0o700}
        assert (job.run("linked", "start").stderr, job.left()) == ("", before)
        assert process.communicate("\n")[1].count(FIRST) == 2
    assert job.left() == []


@pytest.mark.parametrize("mode", MODES)
def test_a_context_can_be_made_after_a_cleaner_has_emptied_tmpdir(job, mode):
    with job.start(mode, "start ask reset retain wait") as process:
        process.stdout.readline()
        for directory in job.temporary.iterdir():
            shutil.rmtree(directory)
        assert (*process.communicate("\n"), process.returncode) == ("0\n0\n", "", 0)


def test_what_is_not_known_to_be_this_users_and_this_hosts_is_left_alone(job):
    job.run("linked", "start fault idle kill")
    (directory,) = job.temporary.iterdir()
    elsewhere = directory.rename(job.work / directory.name)
    directory.symlink_to(elsewhere)
    assert job.run("linked", "start").stderr == ""
    directory.unlink()
    other_host = elsewhere.rename(job.temporary / "gpucheck-dumps-another-host.abcdef")
    assert job.run("linked", "start").stderr == ""
    other_host.rename(directory)
    if os.geteuid() == 0:
        os.chown(directory, 12345, 12345)
        assert job.run("linked", "start").stderr == ""
        os.chown(directory, 0, 0)
    assert counts(job.run("linked", "start")) == (1, 0)


@pytest.mark.parametrize("steps", ["start fault warn", "start fault idle kill"])
def test_a_dump_that_was_to_be_kept_outlasts_later_runs_and_is_reported_once(job, steps):
    results = [
        job.run("linked", steps, GPUCHECK_LOCATE_KEEP="1"),
        job.run("linked", "start"),
        job.run("wrapped", "start"),
    ]
    assert sum(counts(result)[0] for result in results) == 1
    assert [path.read_bytes() for path in job.left() if path.is_file()] == [(DUMPS / "gather.core").read_bytes()]


def test_a_worker_can_fault_after_its_parent_has(job):
    with job.start("linked", "fork outlive-parent start fault warn parent start fault warn ask join") as process:
        process.stdout.readline()
        process.stdin.close()
        assert (process.stderr.read().count(FIRST), process.wait(), job.left()) == (2, 0, [])


@pytest.mark.parametrize("steps", ["outlive-parent start", "start ask"])
def test_a_daemon_can_fault_after_its_parent_has_ended(job, steps):
    with job.start("linked", f"fork {steps} fault warn parent") as process:
        assert process.wait() == 0
        process.stdin.close()
        assert (process.stderr.read().count(FIRST), job.left()) == (1, [])


def test_files_that_only_look_like_the_users_dumps_are_no_faults(job):
    result = job.shell(
        f"echo hi >run_log.txt; cp $FAKE_DUMP run_1; {built('UNLOCATED')} start", CUDA_COREDUMP_FILE="run_%p"
    )
    assert (result.returncode, result.stderr, len(list(job.work.iterdir()))) == (0, "", 2)


def test_the_users_dump_is_found_after_a_cd(job):
    result = job.shell(f"mkdir run; cd run && {built('UNLOCATED')} start fault", CUDA_ENABLE_COREDUMP_ON_EXCEPTION="1")
    assert (result.returncode, counts(result), len(list(job.work.glob("run/core_*.nvcudmp")))) == (1, (1, 0), 1)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("steps", ["fault idle chdir", "chdir fault"])
def test_the_users_dump_is_found_after_a_chdir(job, mode, steps):
    result = job.run(mode, f"start {steps} warn", CUDA_COREDUMP_FILE="core.%p")
    assert (counts(result), len(list(job.work.glob("core.*"))), job.left()) == ((1, 0), 1, [])


@pytest.mark.parametrize("mode", ["linked", "wrapped"])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CUDA_COREDUMP_FILE", "| gzip >dump.%p"),
        ("CUDA_COREDUMP_FILE", "dump"),
        ("CUDA_COREDUMP_GENERATION_FLAGS", "skip_abort,log_only"),
        ("CUDA_ENABLE_USER_TRIGGERED_COREDUMP", "1"),
        ("CUDA_ENABLE_COREDUMP_ON_EXCEPTION", "0"),
    ],
)
def test_it_stands_aside_at_once_where_it_could_not_prove_a_dump_its_own(job, mode, name, value):
    result = job.run(mode, "start settings fault wait", **{name: value})
    assert (result.returncode, result.stdout, job.left()) == (0, "aborts=1 light=0\n700\n", [])
    (line,) = result.stderr.splitlines()
    assert f"the fault locator is off: {name}={value} " in line


@pytest.mark.parametrize("mode", MODES)
def test_the_same_settings_mean_the_same(job, mode):
    results = [job.run(mode, "start fault warn", GPUCHECK_LOCATE_KEEP=" Yes", GPUCHECK_REPORT="JSON")]
    results += [] if mode == "linked" else [job.run(mode, "start fault warn", "--keep", "--json")]
    for result in results:
        assert all(line.startswith("{") for line in result.stderr.splitlines())
        (dump,) = (
            fault["dump"] for report in reports(result.stderr) if "dump" in (fault := report.get("fault", report))
        )
        assert Path(dump).is_file()


@pytest.mark.parametrize("version", ["12020", "13000"])
def test_the_dumps_settings_follow_libcuda(job, version):
    assert job.run("linked", "start settings", FAKE_VERSION=version).stdout == "aborts=0 light=1\n"
    users = {"CUDA_ENABLE_COREDUMP_ON_EXCEPTION": "1"}
    assert job.run("linked", "start settings", FAKE_VERSION=version, **users).stdout == "aborts=0 light=0\n"


@pytest.mark.parametrize("mode", ["linked", "wrapped"])
def test_a_driver_that_is_too_old_is_named(job, mode):
    result = job.run(mode, "start fault wait", FAKE_VERSION="12000")
    assert (result.stdout, "CUDA 12.1 or later" in result.stderr, job.left()) == ("700\n", True, [])


@pytest.mark.parametrize("mode", ["linked", "wrapped"])
def test_a_new_driver_that_refuses_is_not_called_old(job, mode):
    result = job.run(mode, "start fault wait", FAKE_DEBUGGER="1")
    assert (result.stdout, "under cuda-gdb" in result.stderr, job.left()) == ("700\n", True, [])
    assert "12.1" not in result.stderr


@pytest.mark.parametrize("mode", MODES)
def test_a_child_without_the_guard_has_no_late_faults(job, mode):
    result = job.run(mode, f"start run env -u LD_PRELOAD {built('UNLOCATED')} start fault wait")
    assert result.stdout == "700\n"


@pytest.mark.parametrize("mode", ["linked", "wrapped"])
def test_a_fault_that_is_held_long_after_its_dump_passes_no_wait(job, mode):
    assert job.run(mode, "start fault wait", FAKE_HELD_MS="3000").stdout == "700\n"


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("dump", "status"), [("asserts", 710), ("traps", 719)])
def test_a_device_assert_keeps_its_status(job, mode, dump, status):
    env = JSON | {"FAKE_DUMP": str(DUMPS / f"{dump}.core"), "FAKE_STATUS": "719"}
    assert job.run(mode, "start fault wait wait", **env).stdout.split() == [str(status)] * 2
    assert reports(job.run(mode, "start fault idle warn-copy", **env).stderr)[0]["code"] == status


def test_the_reader_names_what_went_wrong(tmp_path):
    with Path("/dev/full").open("w") as full:
        result = run(built("LOCATE"), DUMPS / "gather.core", stdout=full)
    assert (result.returncode, "No space left" in result.stderr) == (1, True)
    for dump in DUMPS.glob("*.core"):
        (tmp_path / "copy").write_bytes(dump.read_bytes().replace(b"\n", b"\r\n"))
        assert "converts line ends" in run(built("LOCATE"), tmp_path / "copy").stderr
    for command in (["python3", "train.py"], ["python3", "-m", "train"], [built("UNLOCATED")]):
        assert run(built("LOCATE"), *command).stderr.count("put -- before it") == 1
