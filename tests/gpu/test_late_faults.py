"""With dumps on, the driver reports a fault late. No way of waiting may take a faulted kernel's result as good."""

import importlib.util
import os
import shutil
import signal
import sys

import pytest
from harness import JSON, ROOT, built, line_with, reports, run, succeed

ON = {"GPUCHECK_LOCATE": "1"}
RUNS = range(int(os.environ.get("GPUCHECK_TEST_RUNS", "50")))
ANSWER, MISALIGN = (line_with(ROOT / "tests/gpu/late_faults.cu", f"fault: {name}") for name in ("answer", "misalign"))
THRUST = ROOT / "tests/gpu/thrust_faults.cu"
FRAMEWORKS = {
    "torch": "x = torch.ones(4, device='cuda'); print('believed', x[torch.tensor([999], device='cuda')].cpu())",
    "cupy": "put = cupy.RawKernel('extern \"C\" __global__ void put(int* o, long i) {\\n o[i] = 42; }', 'put',"
    "options=('-lineinfo',)); x = cupy.zeros(4, 'i'); put((1,), (1,), (x, 1 << 40)); print('believed', x.get())",
}


def tool(name):
    return shutil.which(name) or pytest.skip(f"no {name}")


def assert_noticed(result, place):
    print(result.stderr)
    assert (result.stdout, result.returncode) == ("noticed\n", 3)
    assert place in result.stderr


@pytest.mark.parametrize("way", ["variable", "wrapper", "unchecked", "copy", "polling", "sdot"])
@pytest.mark.parametrize("_", RUNS)
def test_a_wait_tells_and_the_program_ends_as_it_chose(way, _):
    assert_noticed(run(built("LATE_FAULTS"), way, env=ON), ANSWER)


@pytest.mark.parametrize("way", ["event", "busy"])
def test_other_waits(way):
    assert_noticed(run(built("LATE_FAULTS"), way, env=ON), ANSWER)


@pytest.mark.parametrize(
    ("way", "line"),
    [
        ("surface", "  fault   surface coordinate out of range in paint(unsigned long long, int)"),
        ("misaligned", f"  fault   misaligned address in misalign(char*) at {MISALIGN}"),
    ],
    ids=["surface", "misaligned"],
)
@pytest.mark.parametrize("_", RUNS)
def test_a_wait_tells_of_a_store_that_is_no_page_fault(way, line, _):
    assert_noticed(run(built("LATE_FAULTS"), way, env=ON), line)


@pytest.mark.parametrize("_", RUNS)
def test_a_blocking_launch_tells(_):
    assert_noticed(run(built("LATE_FAULTS"), "blocking", env=ON | {"CUDA_LAUNCH_BLOCKING": "1"}), ANSWER)


def test_a_harmless_page_fault_is_no_fault():
    assert succeed(built("LATE_FAULTS"), "harmless", env=ON).stderr == ""


@pytest.mark.parametrize("_", RUNS)
def test_thrust_throws(_):
    result = run(built("THRUST_FAULTS"), "reduce", env=ON)
    assert (result.stdout, result.returncode) == ("", -signal.SIGABRT)
    assert "reduce failed to synchronize" in result.stderr
    assert "  fault   illegal address" in result.stderr


@pytest.mark.parametrize("env", [ON, {"GPUCHECK_TRACE": "report"}], ids=["locator", "report"])
def test_the_trace_finds_the_users_line_through_thrust(env):
    result = run(built("THRUST_TRACED"), "reduce", env=env)
    print(result.stderr)
    assert f"at {line_with(THRUST, 'reduce')}" in result.stderr
    assert "argument 1 is host memory" in result.stderr
    assert len(result.stderr.splitlines()) <= 15


@pytest.mark.parametrize("name", FRAMEWORKS)
@pytest.mark.parametrize("_", RUNS)
def test_a_framework_raises(name, _):
    if not importlib.util.find_spec(name):
        pytest.skip(f"no {name}")
    result = run(built("LOCATE"), "--json", "--", sys.executable, "-c", f"import {name}; {FRAMEWORKS[name]}")
    print(result.stderr[-2000:])
    (fault,) = reports(result.stderr)
    assert (result.stdout, result.returncode) == ("", 1)
    assert (fault["kernel"], fault["line"]) == ("put", 2) if name == "cupy" else "at::native" in fault["kernel"]


def test_an_uncaught_thrust_fault_is_short_and_leads_with_the_users_line():
    result = run(built("THRUST_FAULTS"), "gather", env=ON)
    print(result.stderr)
    report = result.stderr[result.stderr.index("gpucheck: ") :].splitlines()
    assert result.returncode == -signal.SIGABRT
    assert len(report) <= 15
    assert max(map(len, report)) < 300
    assert line_with(THRUST, "fault: LookUp") in next(line for line in report if line.startswith("  fault"))


def test_a_fault_that_no_check_sees_has_its_launch_line():
    result = run(built("MISTAKES"), "neverWaitedFor", env=ON)
    print(result.stderr)
    assert result.returncode == 1
    assert f"at {line_with(ROOT / 'tests/gpu/mistakes/kernels.cu', 'launch: last')}" in result.stderr
    assert result.stderr.count("is host memory") == 1


def test_a_release_breaks_no_capture_and_waits_for_no_kernel():
    assert succeed(built("LATE_FAULTS"), "release", env=ON).stderr == ""


@pytest.mark.parametrize(
    "where", ["legacy", "per-thread", "blocking", "non-blocking", "priority", "destroyed", "lazy", "freeing"]
)
def test_a_kernel_that_waits_for_the_host_gets_its_answer(where):
    env = {"CUDA_DEVICE_MAX_CONNECTIONS": "8" if where == "lazy" else "1"}
    result = succeed(built("LOCATE"), "--", built("BLOCKED_WAITS"), where, env=env)
    assert (result.stdout, result.stderr) == ("0 0 42\n", "")


def test_each_sound_host_function_runs_once_and_a_graph_gains_no_node():
    result = succeed(built("LOCATE"), "--", built("HOST_FUNCTIONS"))
    assert (result.stdout, result.stderr) == ("2 nodes, 2 nodes, counts 1 2 3 4 5 6 7 8 9 10 status 0\n", "")


def test_the_locator_leaves_the_gpu_to_cuda_gdb():
    result = run(tool("cuda-gdb"), "-batch", "-ex", "run", "--args", built("LATE_FAULTS"), "misaligned", env=ON)
    assert "as it does under cuda-gdb" in result.stderr
    assert "Misaligned Address" in result.stdout + result.stderr


def test_compute_sanitizer_finds_nothing_in_a_sound_program():
    result = succeed(tool("compute-sanitizer"), built("LATE_FAULTS"), "healthy", env=ON)
    assert "ERROR SUMMARY: 0 errors" in result.stdout


def test_two_plugins_have_one_locator(tmp_path):
    first = built("LATE_FAULTS_PLUGIN")
    result = run(built("PLUGIN_HOST"), first, "healthy", shutil.copy(first, tmp_path), "variable", env=ON)
    assert (result.stdout, result.stderr.count(ANSWER)) == ("noticed\n", 1)


def test_a_compressed_dump():
    flags = "skip_global_memory,skip_shared_memory,skip_local_memory,skip_abort,gzip_compress"
    result = run(built("LATE_FAULTS"), "wrapper", env=ON | {"CUDA_COREDUMP_GENERATION_FLAGS": flags})
    if "unknown coredump flag" in result.stderr:
        pytest.skip("this driver compresses no dumps")
    assert_noticed(result, ANSWER)


@pytest.mark.parametrize("_", RUNS[:30])
def test_threads_that_all_throw_leave_a_report(_):
    result = run(built("LATE_FAULTS"), "uncaught", env=JSON)
    assert result.returncode == -signal.SIGABRT
    assert reports(result.stderr)[0]["cause"] == "earlier_fault"
