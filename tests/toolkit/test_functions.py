"""The table of functions and the driver's entry points, against the vendors' headers in TOOLKIT_FLAGS."""

import functools
import os
import re
import shlex
from itertools import zip_longest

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
    # The rest are of the other major release, or of C++ or nvcc alone. None may be a misspelling that hides a trait.
    absent = {name for owner, name, traits, *_ in ROWS if owner == library and traits != "none"} - declared
    assert absent <= OF_ONE_RELEASE


OF_ONE_RELEASE = {
    "__cudaLaunchKernel",
    "__cudaPushCallConfiguration",
    "__cudaUnregisterFatBinary",
    "cublasHgemm",
    "cublasHgemmBatched",
    "cublasHgemmStridedBatched",
    "cudaLaunchKernelEx",
    "cudaLaunchCooperativeKernelMultiDevice",
    "cudaThreadExit",
    "cudaThreadSynchronize",
}


def declarations(parameters):
    """The type and the name of each, spelled as the table does."""
    parts = (re.sub(r"\b(const|enum|struct|__restrict__)\b", "", part).strip() for part in parameters.split(","))
    matches = (re.fullmatch(r"(.*?)\s*(\w+)\s*(\[\w*\])?", part, re.S) for part in parts if part not in ("", "void"))
    spelled = ((" ".join(m[1].split()).replace(" *", "*") + ("*" if m[3] else ""), m[2]) for m in matches)
    return [(re.sub(r"^(unsigned|long long) int\b", r"\1", kind), name) for kind, name in spelled]


@pytest.mark.parametrize("library", [name for name in LIBRARIES if name not in ("CURAND", "CUDNN")])
def test_the_traced_rows_have_the_headers_symbols_and_parameters(library):
    declared = prototypes(library)
    traced = [row for row in ROWS if row[0] == library and row[3] and not row[1].startswith(("__", "cublasH"))]
    assert traced
    for _, name, _, symbols, parameters in traced:
        ours = declarations(parameters)
        in_use = {symbol for symbol in declared if documented(symbol) == name} & set(symbols.replace("*", name).split())
        assert in_use, name
        for symbol in in_use:
            theirs = declarations(declared[symbol])
            # Where the releases differ under one symbol, the row passes on the longer list without reading it.
            assert len(theirs) <= len(ours), symbol
            assert [pair for pair, other in zip_longest(ours, theirs) if pair != other and pair[0] != "Unread"] == []


def test_the_traces_types_and_enumerators():
    headers = [header for _, listed in LIBRARIES.values() for header in listed.split() if header != "cudnn.h"]
    text = "".join(preprocessed(library) for library in LIBRARIES if library != "CUDNN")
    rows = (ROOT / "src/trace/types.def").read_text()
    source = "".join(f"#include <{header}>\n" for header in headers)
    for kind, name, value in re.findall(r"^ENUMERATOR\((\w+), (\w+), (.*)\)", rows, re.M):
        source += f"static_assert({kind}{{{name}}} == {value});\n" if name in text else ""
        assert name in text or "CUDA_VERSION 12" in succeed("cc", *FLAGS, "-dM", "-E", "-include", "cuda.h", "-").stdout
    for kind in re.findall(r"^HANDLE\((\w+),", rows, re.M):
        source += f"static_assert(sizeof({kind}) == {4 if kind == 'cufftHandle' else 8});\n"
    # Any type that the table does not list is read as an int.
    listed = set(re.findall(r"^(?:TYPE|HANDLE)\(([^,]+),", rows, re.M)) | {"Unread"}
    used = {kind for row in ROWS for kind, _ in declarations(row[4]) if not kind.endswith("*")}
    source += "".join(f"static_assert(sizeof({kind}) == 4 && {kind}(0.5) == 0);\n" for kind in used - listed)
    for noun, number, name in re.findall(
        r'{"(operation|layout)", (\d+), "\w+", "(\w+)"}', (ROOT / "src/trace/snapshot.cpp").read_text()
    ):
        owner = "MATMUL_DESC" if noun == "operation" else "MATRIX_LAYOUT"
        source += f"static_assert(CUBLASLT_{owner}_{name.replace('Type', '_TYPE').upper()} == {number});\n"
    succeed("c++", "-std=c++17", *FLAGS, "-w", "-fsyntax-only", "-x", "c++", "-", stdin=None, input=source)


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
