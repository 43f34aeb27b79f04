"""The table of functions and the driver's entry points, against the vendors' headers in TOOLKIT_FLAGS."""

import functools
import os
import re
import shlex

import pytest
from harness import ROOT, built, run, run_doctest, succeed

FLAGS = shlex.split(os.environ["TOOLKIT_FLAGS"])
# library: status type, headers
LIBRARIES = {
    "CUDA": ("cudaError_t", "cuda_runtime_api.h cuda_profiler_api.h"),
    "DRIVER": ("CUresult", "cuda.h"),
    "CUBLAS": ("cublasStatus_t", "cublas_v2.h cublasLt.h cublasXt.h"),
    "CUFFT": ("cufftResult", "cufft.h cufftXt.h"),
    "CUSPARSE": ("cusparseStatus_t", "cusparse.h"),
    "CURAND": ("curandStatus_t", "curand.h"),
    "CUSOLVER": ("cusolverStatus_t", "cusolverDn.h cusolverSp.h cusolverRf.h cusolverMg.h"),
    "NVRTC": ("nvrtcResult", "nvrtc.h"),
    "CUDNN": ("cudnnStatus_t", "cudnn.h"),
    "NCCL": ("ncclResult_t", "nccl.h"),
}
ROWS = re.findall(
    r'^FUNCTION\((\w+), (\w+), ([\w |]+)(?:, "(.*)", "(.*)")?\)', (ROOT / "src/status/functions.def").read_text(), re.M
)
ATTRIBUTE = re.compile(r'__attribute__\s*\(\((?:"(?:[^"\\]|\\.)*"|[^()"]|\((?:"(?:[^"\\]|\\.)*"|[^()"])*\))*\)\)')


def documented(symbol):
    return re.sub(r"_v\d(?=$|_)", "", re.sub(r"_pt(ds|sz)$", "", symbol))


@functools.cache
def preprocessed(library, *defines):
    source = "".join(f"#include <{header}>\n" for header in LIBRARIES[library][1].split())
    result = run("cc", *FLAGS, *defines, "-E", "-P", "-x", "c", "-", stdin=None, input=source)
    if result.returncode != 0 and library in ("CUDNN", "NCCL"):
        pytest.skip(f"no header of {library}")
    assert result.returncode == 0, result.stderr
    return ATTRIBUTE.sub("", result.stdout)


def prototypes(library):
    pattern = rf"\b{LIBRARIES[library][0]}\s+((?!pnccl)\w+)\s*\(((?:[^;()]|\([^;()]*\))*)\)\s*;"
    per_thread = preprocessed(library, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM") if library in ("CUDA", "DRIVER") else ""
    return dict(re.findall(pattern, preprocessed(library) + per_thread))


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_table_has_the_headers_functions(library):
    declared = {documented(symbol) for symbol in prototypes(library)}
    listed = {name for owner, name, *_ in ROWS if owner == library}
    assert len(declared) > 20
    assert declared - listed == set()
    # The rest are of the other major release, or templates. None of them may be a misspelling that hides a trait.
    absent = {name for owner, name, traits, *_ in ROWS if owner == library and traits != "none"} - declared
    assert absent <= OF_ONE_RELEASE


OF_ONE_RELEASE = {
    "cudaLaunchKernelEx",
    "cudaLaunchCooperativeKernelMultiDevice",
    "cudaThreadExit",
    "cudaThreadSynchronize",
}


def test_the_drivers_entry_points_and_constants():
    source = """
        #include <cuda.h>
        #include <type_traits>
        #define ENTRY(name, symbol, ...) \\
          static_assert(std::is_same_v<decltype(symbol), CUresult(__VA_ARGS__)>, #symbol); \\
          static_assert(sizeof #symbol == sizeof QUOTE(symbol), #symbol " is a macro for a later version");
        #define QUOTE(expanded) #expanded
        #define CONSTANT(name, vendorName, value) static_assert(vendorName == value, #vendorName);
        #include "evidence/driver_api.def"
    """
    succeed("c++", "-std=c++17", *FLAGS, f"-I{ROOT}/src", "-fsyntax-only", "-x", "c++", "-", stdin=None, input=source)


def test_the_toolkits_expected():
    run_doctest(built("CUDA_EXPECTED_TEST"))
