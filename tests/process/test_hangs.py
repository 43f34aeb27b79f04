"""The watch explains a hang at a signal or at the deadline, and does not change how the process goes on or ends."""

import os
import signal

import pytest
from harness import JSON, ROOT, assert_says, built, line_with, reports, run, stand_in

HERE = ROOT / "tests/process"
WATCH = {"GPUCHECK_WATCH": "on"}
DEADLINE = {"GPUCHECK_WATCH": "0.3"}
DUMP = {"FAKE_DUMP": str(ROOT / "tests/dumps/gather.core")}
STUCK = "launch keepRunning synchronize"


def at(comment, name="hangs.cpp"):
    return line_with(HERE / name, comment)


def hang(steps, env=WATCH, program="HANGS", before=()):
    if os.environ["SANITIZER"] == "thread" and any(word in steps for word in ("term", "interrupt", "quit")):
        pytest.skip("a sanitizer handles the signals itself")
    return run(*before, built(program), *steps.split(), env=env, timeout=15)


WAITING = f"{at('wait')}: in synchronize: cudaDeviceSynchronize had not returned after "
SCALE = "queued  scale<<<8, 128>>>(0x200000000000, nullptr) at " + at("launch", "steps.hpp")
FAULTED = "a kernel faulted, and no check saw it"
SAYS = {
    STUCK: [WAITING, "when SIGTERM came", SCALE, "from    runSteps", "a loop or a barrier", "!EAGER"],
    "launch launchOtherKernel keepRunning synchronize": ["answer<<<1, 1>>>", "set CUDA_MODULE_LOADING=EAGER"],
    "launchOtherKernel synchronize launch launchOtherKernel keepRunning synchronize": ["answer<<<1, 1>>>", "!EAGER"],
    "keepRunning launchTemplateKernel": ["the launch of fill<int> had not returned"],
    "launch keepRunning idle": ["gpucheck: the GPU had work outstanding when SIGTERM came", SCALE],
    "startDriver launch synchronize keepRunning idle": ["the GPU had work outstanding", "no traced work is unfinished"],
    "launchInIdleStream " + STUCK: [SCALE, "!(nullptr, nullptr)"],
    "launch lockDriver keepRunning synchronize": [WAITING, SCALE],
    "launch lockDriver keepRunning idle": ["some work had not been seen to finish", SCALE],
    "launch queueCallback keepRunning synchronize": [
        f"queued  the host function settleBooks, queued at {at('callback')}",
        "must not call CUDA",
    ],
    "launch queueCollective keepRunning synchronize": ["queued  ncclAllReduce(", "count=64", "every rank"],
    "launch keepRunning waitOnAnotherThread synchronize": [
        WAITING,
        "on the main thread, cudaDeviceSynchronize at",
        f", cudaStreamSynchronize at {at('other thread')}",
    ],
    "launch keepRunning poll": [f'{at("poll")}: in poll: cudaStreamQuery had been answering "not ready" for ', SCALE],
    "launch fault poll": [f"{at('poll')}: in poll: {FAULTED}", "cudaErrorIllegalAddress", SCALE, "check its status"],
    "launch fault pollWithoutPause": [FAULTED, SCALE],
    "launch fault idle": [f"gpucheck: {FAULTED}", SCALE, "!check its status"],
    "queueCallback launch fault idle": [FAULTED, "!host function"],
}


@pytest.mark.parametrize("steps", SAYS)
def test_a_hang_is_explained_when_the_process_is_stopped(steps):
    result = hang(f"term {steps} finish")
    assert (result.returncode, result.stdout) == (-signal.SIGTERM, "")
    assert_says(result.stderr, SAYS[steps])


@pytest.mark.parametrize(
    ("step", "number"), [("interrupt", signal.SIGINT), ("quit", signal.SIGQUIT), ("termThenOthers", signal.SIGTERM)]
)
def test_the_first_signal_ends_it(step, number):
    result = hang(f"{step} {STUCK}", WATCH | JSON)
    (report,) = reports(result.stderr)
    assert result.returncode == -number
    assert (report["name"], report["cause"], report["fatal"]) == ("GPUCHECK_UNFINISHED", "unfinished_work", True)
    assert report["message"].endswith(f"when {number.name} came")
    assert (report["call"]["function"], len(report["work"])) == ("cudaDeviceSynchronize", 1)


def test_settings_that_bear_on_it_are_named():
    settings = {"CUDA_LAUNCH_BLOCKING": "1", "CUDA_DEVICE_MAX_CONNECTIONS": "1"}
    stderr = hang("term keepRunning launch", WATCH | settings).stderr
    assert_says(
        stderr, ["the launch had not returned", "CUDA_LAUNCH_BLOCKING=1 makes", "unset it", "MAX_CONNECTIONS=1"]
    )


@pytest.mark.parametrize(
    "steps", ["idle", "launch idle", "launch synchronize idle", "workSteadily", "launch fault ignoreStatus reset idle"]
)
def test_a_process_with_nothing_outstanding_prints_nothing(steps):
    result = hang(f"term {steps} finish")
    assert (result.returncode, result.stdout, result.stderr) == (-signal.SIGTERM, "", "")


def test_a_fault_that_a_check_saw_is_not_reported_again():
    result = hang("term launch fault warn poll", WATCH | JSON)
    assert (result.returncode, [each["code"] for each in reports(result.stderr)]) == (-signal.SIGTERM, [700])


def test_a_stuck_report_handler_does_not_keep_it_alive():
    result = hang(f"reportHandlerIsStuck term {STUCK}")
    assert (result.returncode, WAITING in result.stderr) == (-signal.SIGTERM, True)


@pytest.mark.parametrize(
    ("steps", "report_count"),
    [
        (f"handlerFinishesKernel term {STUCK} countQuestions", 1),
        ("launch laterHandlerChains term keepRunning synchronize countQuestions", 1),
        (f"handlerRaises term {STUCK}", 1),
        ("handlerFinishesKernel term workSteadily finish", 0),
        ("handlerFinishesKernel launch term readPipe", 0),
        ("ignoreSignal term launch finishSoon keepRunning synchronize finish", 0),
    ],
)
def test_the_programs_own_handling_decides(steps, report_count):
    plain, watched = hang(steps, {}), hang(steps)
    assert (watched.returncode, watched.stdout) == (plain.returncode, plain.stdout)
    assert plain.stdout != ""
    assert watched.stderr.count("had not returned") == report_count, watched.stderr


def test_a_forked_child_ends_as_before():
    for steps, is_reported in (("idle", False), (STUCK, True)):
        result = hang(f"launch inChild term {steps}")
        assert (result.returncode, WAITING in result.stderr) == (signal.SIGTERM, is_reported)


@pytest.mark.parametrize(("setting", "env"), [("", DEADLINE), ("deadlineInCode", {})])
def test_the_deadline_reports_each_call_once_and_asks_the_driver_nothing(setting, env):
    once = "finishSoon keepRunning synchronize"
    result = hang(f"{setting} launch {once} {once} countQuestions", env | JSON)
    first, second = reports(result.stderr)
    assert (result.returncode, result.stdout) == (0, "3\n")  # the program's own launch and two waits
    assert first["message"].startswith("cudaDeviceSynchronize had not returned after ")
    assert ("fatal" in first, len(first["work"]), "work" in second) == (False, 1, False)


def test_the_deadline_covers_a_polling_loop_and_an_ignored_fault():
    result = hang("launch finishSoon keepRunning poll fault poll finish", DEADLINE)
    assert (result.returncode, result.stdout) == (0, "done\n")
    assert (result.stderr.count('answering "not ready"'), result.stderr.count(FAULTED)) == (1, 1)


def test_a_signal_in_the_report_handler_reaches_the_programs_handler():
    result = hang("reportHandlerRecovers launch finishSoon keepRunning poll fault poll finish", DEADLINE)
    assert (result.returncode, result.stdout) == (0, "recovered\nrecovered\ndone\n")


def test_time_outside_a_call_does_not_count():
    assert hang("launch idle synchronize idle", DEADLINE).stderr == ""
    assert hang("launch finishSoon keepRunning synchronize", WATCH).stderr == ""


@pytest.mark.parametrize("is_linked", [True, False])
def test_the_locator_adds_the_lines_of_a_running_kernel(is_linked, tmp_path):
    env = WATCH | DUMP | stand_in() | {"TMPDIR": str(tmp_path)} | ({"GPUCHECK_LOCATE": "1"} if is_linked else {})
    how = {"program": "HANGS_LOCATED"} if is_linked else {"before": (built("LOCATE"), "--")}
    result = hang(f"startDriver term {STUCK}", env, **how)
    assert (result.returncode, list(tmp_path.iterdir())) == (-signal.SIGTERM, [])
    assert_says(result.stderr, ["had not returned", "a kernel was running when", " threads in gather(", "!faulted"])

    result = hang("startDriver term launch faultWithDump awaitFault poll", env, **how)
    assert (result.returncode, list(tmp_path.iterdir())) == (-signal.SIGTERM, [])
    assert_says(result.stderr, [FAULTED, "fault   illegal address in gather(", "!was running"])

    result = hang("startDriver term launch idle", env, **how)
    assert (result.returncode, result.stderr) == (-signal.SIGTERM, "")
    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} <= {"lock"}


def test_the_locator_ends_no_context_of_a_process_that_goes_on(tmp_path):
    env = DEADLINE | DUMP | stand_in() | {"TMPDIR": str(tmp_path), "GPUCHECK_LOCATE": "1"}
    result = hang(f"startDriver handlerFinishesKernel term {STUCK} finish", env, "HANGS_LOCATED")
    assert (result.returncode, result.stdout, "was running" in result.stderr) == (0, "done\n", False)
