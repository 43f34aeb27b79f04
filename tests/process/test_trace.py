"""The trace, on the stand-in runtime and driver."""

import os
import shutil
from pathlib import Path

import pytest
from harness import JSON, ROOT, built, line_with, reports, run, stand_in


def at(comment):
    return line_with(ROOT / "tests/process/traced.cpp", comment)


@pytest.fixture(params=["TRACED", "TRACED_OPTIMISED"])
def traced(request):
    def play(name, **env):
        result = run(built(request.param), name, env=env)
        status = {"negative": 1, "drop-in": 1, "pending-before-launch": 1, "leak": 2}.get(name, 0)
        assert result.returncode == status, result.stderr
        return result

    return play


def test_the_report_has_the_values_the_rule_the_allocation_and_the_caller(traced):
    text = traced("caller").stderr
    origin = f"allocated at {at('allocate')} (from {at('caller')})"
    assert f"count is 4096, but dst is 2048 bytes of device memory, {origin}" in text
    assert "  call    count=4096 kind=cudaMemcpyHostToDevice\n" in text
    assert f"loadTracks at {at('caller')}" in text.split("  from    ")[1]
    (report,) = reports(traced("caller", **JSON).stderr)
    assert [argument["name"] for argument in report["call"]["arguments"]] == ["dst", "src", "count", "kind"]
    assert report["call"]["arguments"][1]["is"] == "host memory"
    assert report["callers"][-1]["function"] in ("main", "play")


@pytest.mark.parametrize(
    "name", ["wrapper", "clearing-wrapper", "variable", "function", "drop-in", "c", "pending", "pending-before-launch"]
)
def test_the_call_is_found_however_its_status_came(traced, name):
    text = traced(name).stderr
    assert f"cudaMemcpy at {at('overrun')}: count=8192" in text
    assert "count is 8192, but dst is 64 bytes" in text
    assert ("an earlier call left" in text) == name.startswith("pending")


def test_a_refused_launch_gives_its_shape(traced):
    assert "gridDim=0 blockDim=(16,16,1)" in traced("bad-launch").stderr


@pytest.mark.parametrize("name", ["handled", "handled-variable", "retried", "ignored", "other-thread", "turned-off"])
def test_another_failure_is_neither_blamed_nor_quoted(traced, name):
    text = traced(name).stderr
    assert "cudaErrorInvalidValue (1)" in text
    assert "cudaMem" not in text
    assert "8192" not in text


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("direction", "dst is host memory, but kind is cudaMemcpyHostToDevice"),
        ("free-twice", f"(from {at('image')}) and freed at {at('first free')}"),
        ("free-garbage", "0xcdcdcdcdcdcdcdcd, is not a valid address"),
        ("reused", "device memory of unknown origin, 8 bytes into an address range of 128 bytes\n"),
        ("replaced", "device memory of unknown origin, 8 bytes into an address range of 128 bytes\n"),
    ],
)
def test_what_a_pointer_is(traced, name, says):
    assert says in traced(name).stderr


def test_a_freed_pointer_keeps_its_history_when_the_host_maps_its_address(traced):
    if os.environ["SANITIZER"] != "none":
        pytest.skip("a sanitizer decides which addresses can be mapped")
    assert f"and freed at {at('given up')}" in traced("taken-over").stderr
    assert "in the first, argument 1 is null" in traced("taken-over-later").stderr
    assert "  try     free it once" in traced("taken-over-free").stderr
    inside = traced("inside-taken-over").stderr
    assert "argument 1 is host memory now, but was 256 bytes into 4096 bytes of device memory" in inside
    assert f"and freed at {at('given up')}" in inside


def test_a_negative_size_is_not_out_of_memory(traced):
    result = traced("negative")
    assert result.returncode == 1
    assert "size is a negative number, -20" in result.stderr
    assert "out of memory" not in result.stderr


def test_out_of_memory_gives_the_request_and_the_lines_that_hold_most(traced):
    result = traced("leak")
    assert result.returncode == 2
    assert "the call asked for 1.0 GiB" in result.stderr
    assert f"79.2 GiB in 317 live allocations made at {at('allocate')} (from {at('leak')})" in result.stderr


@pytest.mark.parametrize(
    ("name", "count", "says"),
    [
        ("null", 1, "argument 1 is null"),
        ("misaligned", 1, "not aligned to the 4 bytes"),
        ("in-struct", 1, "the word at byte 8 of argument 1 is host memory"),
        ("other-waiter", 1, "shift<<<"),
        ("other-context", 2, "  queued  shift<<<"),
        ("stream-destroyed", 1, "shift<<<"),
        ("stream-reset", 1, "shift<<<"),
        ("cleaned-up", 1, "argument 1 is host memory"),
        ("after-reset", 1, "shift<<<"),
        ("host", 2, "in the first, argument 1 is host memory"),
        ("freed", 2, f"and freed at {at('early free')}"),
        ("two", 2, "shift<<<4, (16,16,1)>>>(0x"),
        ("overflow", 1, "older work that the history has dropped"),
    ],
)
def test_the_suspects_of_a_fault(traced, name, count, says):
    text = traced(name).stderr
    (report,) = reports(traced(name, **JSON).stderr)
    assert says in text
    assert "\n  queued  " in text
    assert "\n  launch  " not in text
    assert "whatever untraced code has queued" in text
    assert len(report["work"]) == count
    assert f", -7) at {at('launch')}" in report["work"][0]
    if name in ("host", "freed"):
        assert report["work"][0].startswith("scale<<<")


@pytest.mark.parametrize(
    ("name", "says"),
    [("all-finished", "was seen to finish; "), ("all-dropped", "older than the history"), ("cut-off", "a reset ended")],
)
def test_a_fault_without_suspects_says_why_there_are_none(traced, name, says):
    text = traced(name).stderr
    assert says in text
    assert ("all traced work" in text) == (name == "all-finished")
    assert "<<<" not in text


def test_a_blocking_launch_has_the_arguments_whose_types_give_their_sizes(traced):
    text = traced("blocking", CUDA_LAUNCH_BLOCKING="1").stderr
    assert f", -7) at {at('launch')}" in text
    assert "argument 1 is host memory" in text
    assert "pack<<<4, (16,16,1)>>>(...)" in traced("blocking-struct", CUDA_LAUNCH_BLOCKING="1").stderr


def test_a_launch_that_was_captured_just_before_a_fault_is_no_suspect(traced):
    text = traced("captured").stderr
    assert ("scale<<<" in text, "shift<<<" in text) == (True, False), text


@pytest.mark.parametrize("way", ["captured-joined", "captured-untraced"])
def test_one_that_only_may_have_been_captured_comes_last_and_says_so(traced, way):
    text = traced(way).stderr
    lines = [("shift<<<" in line, "unless a capture took it" in line) for line in text.splitlines() if "<<<" in line]
    assert lines == [(False, False), (True, True)], text


@pytest.mark.parametrize(("earlier", "label"), [([], "launch"), (["The context is dead"], "queued")])
def test_a_blocking_launch_is_singled_out_only_if_it_found_the_context_sound(traced, earlier, label):
    log = "|".join([*earlier, "Returning 700 (NAME) from cuLaunchKernel"])
    assert f"  {label}  scale<<<" in traced("blocking", CUDA_LAUNCH_BLOCKING="1", FAKE_LOG=log).stderr


def test_a_misaligned_fault_leads_with_the_least_aligned_argument(traced):
    seen = reports(traced("odd-eighth", FAKE_STATUS="716", **JSON).stderr)[0]["seen"]
    assert seen[0].startswith("argument 8 is 4 bytes into 64 bytes")
    assert seen[0].endswith("aligned to only 4 bytes")


@pytest.mark.parametrize("name", ["second-fault", "second-fault-after-unseen-reset"])
def test_a_second_fault_has_its_own_suspects(traced, name):
    first, second = (" ".join(report["work"]) for report in reports(traced(name, **JSON).stderr))
    assert ("scale<<<" in first, "scale<<<" in second, "shift<<<" in second) == (True, False, True)


def test_a_second_fault_of_untraced_work_has_none(traced):
    assert ["work" in report for report in reports(traced("second-fault-untraced", **JSON).stderr)] == [True, False]


def test_a_host_pointer_is_no_evidence_where_kernels_can_read_it(traced):
    text = traced("host", FAKE_READS_HOST="1").stderr
    assert "  queued  shift<<<" in text
    assert "host memory" not in text


def test_a_copys_kind_is_not_blamed_where_the_gpu_reads_host_memory(traced):
    assert "but kind is" not in traced("direction", FAKE_READS_HOST="1").stderr


def test_memory_stays_flat(traced):
    assert traced("churn").stdout == "0\n"


def test_threads_each_get_their_own_call(traced):
    result = traced("threads")
    assert (result.returncode, result.stderr.count("count is 8192, but dst is 64 bytes")) == (0, 16)


@pytest.mark.parametrize("word", ["0", "off", "False", "NO", " 0\r", "1", "on", "true", "Yes"])
def test_the_trace_takes_the_words_of_every_switch(traced, word):
    is_on = word.lower() in ("1", "on", "true", "yes")
    text = traced("caller", GPUCHECK_TRACE=word).stderr
    assert ("  call    " in text, "ignored" in text) == (is_on, False)
    assert "cudaErrorInvalidValue (1)" in text
    plain = run(built("SCENES"), "warn", env={"GPUCHECK_TRACE": word})
    assert (plain.returncode, plain.stderr.count("CUFFT_INVALID_PLAN"), "not linked" in plain.stderr) == (0, 2, is_on)


@pytest.mark.parametrize(("mode", "count"), [("", 0), ("off", 0), ("On", 0), ("report", 1)])
def test_a_program_without_a_check_behaves_the_same_and_is_reported_on_request(traced, mode, count):
    result = traced("unaware", GPUCHECK_TRACE=mode)
    assert (result.stdout, result.stderr.count("count is 8192")) == ("1 1 0 1\n", count)
    assert (f"{at('overrun')}: in " in result.stderr) == (count == 1)


def test_a_setting_that_cannot_work_is_mentioned(traced):
    assert "GPUCHECK_TRACE is ignored" in traced("unaware", GPUCHECK_TRACE="loud").stderr
    assert run(built("SCENES"), "warn", env={"GPUCHECK_TRACE": "report"}).stderr.count("not linked") == 1


def test_two_plugins_share_one_history(tmp_path):
    second = shutil.copy(built("TRACED_PLUGIN"), tmp_path)
    source = Path(built("TRACED")).parents[2] / "src"
    env = stand_in()
    env["LD_LIBRARY_PATH"] = os.pathsep.join([str(source), str(source / "trace"), env["LD_LIBRARY_PATH"]])
    result = run(built("PLUGIN_HOST"), built("TRACED_PLUGIN"), "make", "free", second, "free", env=env)
    assert " and freed in " in result.stderr
