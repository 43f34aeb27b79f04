"""The example, over a runtime whose cudaMalloc returns what it is asked for."""

import os
import shlex

from harness import ROOT, stand_in, succeed

RUNTIME = (
    'extern "C" { int cudaMalloc(void**, unsigned long status) { return status; } int cudaFree(void*) { return 0; } }'
)
SCRIPT = """
import gpu_buffers
try:
    gpu_buffers.allocate(1)
except RuntimeError as error:
    print("RuntimeError", error)
try:
    gpu_buffers.allocate(2)
except MemoryError as error:
    print("MemoryError", error)
"""


def test_out_of_memory_is_a_memory_error(tmp_path):
    (tmp_path / "runtime.cpp").write_text(RUNTIME)
    flags = shlex.split(" ".join(os.environ[name] for name in ("TOOLKIT_FLAGS", "LINK")))
    flags += succeed("/usr/bin/python3-config", "--includes").stdout.split()
    sources = [ROOT / "examples/python_extension.cpp", "runtime.cpp"]
    succeed(
        "c++",
        "-std=c++17",
        "-shared",
        "-fPIC",
        f"-I{ROOT}/include",
        *sources,
        *flags,
        "-o",
        "gpu_buffers.so",
        cwd=tmp_path,
    )
    other, memory = succeed("/usr/bin/python3", "-c", SCRIPT, cwd=tmp_path, env=stand_in()).stdout.split("MemoryError")
    assert other.startswith("RuntimeError")
    assert "cudaErrorInvalidValue" in other
    assert "cudaMalloc(&data, bytes) failed" in memory
