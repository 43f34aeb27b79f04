"""Each GPU_CASE, in a process of its own."""

import os

import pytest
from harness import ROOT, built, cases_in, run_doctest

HERE = ROOT / "tests/gpu"
SOURCES = ("architecture.cu", "arguments.cpp", "decoys.cpp", "faults.cu", "launches.cu", "memory.cpp", "startup.cpp")
RECORD = {name: value for name, value in os.environ.items() if name == "GPUCHECK_TEST_RECORD"}


@pytest.mark.parametrize("case", cases_in(*(HERE / source for source in SOURCES)))
def test_cause(case):
    run_doctest(built("CAUSES"), f"--test-case={case}", env=RECORD)


def test_under_address_sanitizer():
    run_doctest(built("SANITIZED"), env=RECORD | {"ASAN_OPTIONS": "detect_leaks=0"})


@pytest.mark.parametrize(("case", "part"), [("mixedCublas", "CUBLAS"), ("mixedDriver", "DRIVER")])
def test_a_library_of_another_release(case, part):
    variable = f"GPUCHECK_TEST_OTHER_{part}"
    if variable not in os.environ:
        pytest.skip(f"{variable} is not set; see docs/development.md")
    path = f"{os.environ[variable]}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    run_doctest(built("MISMATCH"), f"--test-case={case}", env=RECORD | {"LD_LIBRARY_PATH": path})
