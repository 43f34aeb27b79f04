"""The locator in jobs, with real faults."""

import importlib.util
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from harness import JSON, ROOT, built, line_with, reports, run, succeed

RUNS = int(os.environ.get("GPUCHECK_TEST_RUNS", "50"))
PROCESSES = int(os.environ.get("GPUCHECK_TEST_PROCESSES", "4"))
ANSWER, MISALIGN = (line_with(ROOT / "tests/gpu/late_faults.cu", f"fault: {name}") for name in ("answer", "misalign"))
TORCH = """
import sys, torch
values, index = torch.ones(4, device="cuda"), torch.tensor([999], device="cuda")
values[index * 0].cpu()
print("ready", flush=True)
sys.stdin.read()
try:
    print("believed", values[index].cpu())
except RuntimeError as error:
    print("noticed" if "device-side assert" in str(error) else error)
"""


@pytest.fixture(params=["linked", "wrapped"])
def late_faults(request, tmp_path):
    (tmp_path / "tmp").mkdir()
    wrapper = [built("LOCATE"), "--"] if request.param == "wrapped" else []
    env = {"TMPDIR": str(tmp_path / "tmp"), "GPUCHECK_LOCATE": "0" if wrapper else "1"}
    yield lambda way, **more: run(*wrapper, built("LATE_FAULTS"), way, env=env | more, cwd=tmp_path, timeout=60)
    assert list((tmp_path / "tmp").iterdir()) == []


def test_each_fault_around_a_reset_is_reported_once(late_faults):
    result = late_faults("again")
    first, made, *second = result.stdout.split()
    assert (first, result.stderr.count(ANSWER)) == ("700", 1), result.stderr
    if made != "0":
        pytest.skip(f"this driver makes no context after a fault and a reset: status {made}")
    assert (second, result.stderr.count(MISALIGN)) == (["716"], 1), result.stderr


@pytest.mark.parametrize("way", ["worker", "worker-stopped", "worker-killed"])
def test_a_forked_workers_fault_fails_the_job(late_faults, way):
    result = late_faults(way)
    assert (result.returncode, result.stderr.count(ANSWER)) == (1, 1), result.stderr


@pytest.mark.parametrize(
    ("name", "value", "files"),
    [("CUDA_COREDUMP_FILE", "mine.%p", "mine.*"), ("CUDA_ENABLE_COREDUMP_ON_EXCEPTION", "1", "core_*.nvcudmp")],
)
def test_the_users_dump_is_read_and_kept_after_a_chdir(late_faults, tmp_path, name, value, files):
    result = late_faults("chdir", **{name: value})
    assert (result.returncode, result.stdout, result.stderr.count(ANSWER)) == (3, "noticed\n", 1), result.stderr
    assert len(list(tmp_path.glob(files))) == 1


def test_a_context_can_be_made_after_a_cleaner_has_emptied_tmpdir(late_faults):
    result = late_faults("cleaned")
    assert (result.returncode, result.stderr) == (0, "")


def test_a_device_assert_is_710():
    for wrapper, env in (([], {"GPUCHECK_LOCATE": "1"}), ([built("LOCATE"), "--"], {})):
        result = run(*wrapper, built("CRASHES_LINKED"), "asserts", "sync", env=JSON | env)
        assert reports(result.stderr)[0]["code"] == 710, result.stderr


def fault_together(command):
    """What each process prints, once all have been told to fault at the same moment."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        limited = ["timeout", "--signal=KILL", "60", built("LOCATE"), "--", *command]
        processes = [stack.enter_context(subprocess.Popen(limited, **pipes)) for _ in range(PROCESSES)]
        assert [process.stdout.readline() for process in processes] == ["ready\n"] * PROCESSES
        for process in processes:
            process.stdin.close()
        return [(process.stdout.read(), process.stderr.read().count("  fault   ")) for process in processes]


@pytest.mark.parametrize("_", range(RUNS * 3 // 2))
def test_no_wait_passes_when_processes_fault_together(_):
    assert fault_together([built("LATE_FAULTS"), "together"]) == [("noticed\n", 1)] * PROCESSES


@pytest.mark.parametrize("_", range((RUNS + 9) // 10))
def test_nor_does_one_beside_processes_that_keep_faulting(_):
    # Here the driver loses a fault now and then.
    ways = ["wrapper", "copy", "event", "polling", "surface", "unchecked", "harmless"] * 10
    with ThreadPoolExecutor(7) as pool:
        results = pool.map(lambda way: run(built("LOCATE"), "--", built("LATE_FAULTS"), way, timeout=60), ways)
        seen = [(result.returncode, result.stdout, result.stderr.count("  fault   ")) for result in results]
    assert seen == [(0, "", 0) if way == "harmless" else (3, "noticed\n", 1) for way in ways]


def fault_before_other_work(way, *arguments):
    result = run(built("LOCATE"), "--", built("NEIGHBOURS"), way, *arguments, timeout=60)
    line = line_with(ROOT / "tests/gpu/neighbours.cu", f"fault: {way}")
    status = 710 if way == "assert" else 700
    located = [each for each in result.stderr.splitlines() if each.startswith("  fault   ") and line in each]
    told = f"status {status}, callback {status}, host functions 0, kernels 0\n"
    assert (result.stdout, len(located)) == (told, 1), result.stderr


@pytest.mark.parametrize("_", range((RUNS + 4) // 5))
@pytest.mark.parametrize("way", ["store", "assert"])
def test_no_host_function_runs_after_a_fault_and_no_kernel_goes_on_past_its_assert(way, _):
    fault_before_other_work(way, "0")
    fault_before_other_work(way, "0", "callback")


@pytest.mark.parametrize("_", range((RUNS + 24) // 25))
def test_dumps_harm_no_sound_neighbour_and_no_fault_is_lost_beside_it(_):
    # Here the driver loses about one fault in twenty. The locator must not take a preempted kernel for such a one.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    commands = [[built("NEIGHBOURS"), "sound", "15"], [built("LOCATE"), "--", built("NEIGHBOURS"), "sound", "4000"]]
    with ExitStack() as stack:
        limit = ["timeout", "--signal=KILL", "120"]
        neighbours = [stack.enter_context(subprocess.Popen(limit + command, **pipes)) for command in commands]
        assert [neighbour.stdout.readline() for neighbour in neighbours] == ["ready\n"] * 2
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(lambda way: fault_before_other_work(way, "15"), ["assert", "store"] * 30))
    assert [neighbour.returncode for neighbour in neighbours] == [0, 0]


def test_dumps_stay_off_under_mps(tmp_path):
    if not shutil.which("nvidia-cuda-mps-control"):
        pytest.skip("no MPS")
    env = {"CUDA_MPS_PIPE_DIRECTORY": str(tmp_path), "CUDA_MPS_LOG_DIRECTORY": str(tmp_path)}
    succeed("sh", "-c", "nvidia-cuda-mps-control -d > /dev/null 2>&1", env=env)
    try:
        result = run(built("LOCATE"), "--", built("LATE_FAULTS"), "healthy", env=env)
    finally:
        succeed("sh", "-c", "echo quit | nvidia-cuda-mps-control", env=env)
    assert (result.returncode, result.stderr.count("client of MPS")) == (0, 1), result.stderr


@pytest.mark.parametrize("_", range((RUNS + 3) // 4))
def test_nor_does_one_of_pytorch(_):
    if not importlib.util.find_spec("torch"):
        pytest.skip("no PyTorch")
    assert fault_together([sys.executable, "-c", TORCH]) == [("noticed\n", 1)] * PROCESSES
