"""What a failure does to control flow: under each action, in each kind of function, and in a project's own macro."""

import os
import shlex
import signal

import pytest
from harness import JSON, ROOT, reports, run

C, CXX11, CXX14, CXX17 = "cc -std=c11 -x c", "c++ -std=c++11", "clang++ -std=c++14", "c++ -std=c++17"
VENDORS = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define CUBLAS_API_H_
#define NV_NPPIDEFS_H
typedef enum { CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_INVALID_VALUE = 7 } cublasStatus_t;
typedef enum { NPP_ERROR = -2, NPP_NO_ERROR = 0, NPP_NO_OPERATION_WARNING = 1 } NppStatus;
static inline cublasStatus_t call(void) { return CUBLAS_STATUS_INVALID_VALUE; }
"""
COMPAT = "#include <gpucheck/compat.h>\n"
ENDINGS = {"throw": (0, "threw"), "abort": (-signal.SIGABRT, ""), "exit": (1, ""), "warn": (0, "0"), "return": (0, "1")}
MAIN = """int main(int argc, char** argv) {
#ifdef __cplusplus
  try { printf("%d", use(argv[argc - 1])); } catch (const std::exception& thrown) { printf("threw"); }
#else
  printf("%d", use(argv[argc - 1]));
#endif
}"""
EXCEPTION = "#ifdef __cplusplus\n#include <stdexcept>\n#endif\n"


@pytest.fixture
def build(tmp_path):
    def compile_it(compiler, text, *flags):
        (tmp_path / "main.cpp").write_text(VENDORS + EXCEPTION + text + "\n")
        strict = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror", "-isystem", ROOT / "include"]
        link = (
            []
            if "-fsyntax-only" in flags
            else ["-x", "none", *shlex.split(os.environ["LINK"]), "-o", tmp_path / "main"]
        )
        if "-I" in flags:
            strict = strict[:-2]
        result = run(*compiler.split(), *strict, *flags, tmp_path / "main.cpp", *link)
        return result, tmp_path / "main"

    return compile_it


def actions_in(compiler):
    return [action for action in ENDINGS if (action, compiler) != ("throw", C)]


@pytest.mark.parametrize("compiler", [C, CXX11, CXX14, CXX17])
@pytest.mark.parametrize("turn", range(5))
def test_each_family_takes_each_action(build, compiler, turn):
    families = ["CUDA_CHECK", "CUDA_CALL", "checkCudaErrors", "gpuErrchk", "CUDA_RT_CALL", "CHECK_CUDA"]
    actions = actions_in(compiler)
    chosen = {family: actions[(index + turn) % len(actions)] for index, family in enumerate(families)}
    own = "".join(f"#define {family}(x) x\n" for family in families)
    uses = "".join(f'if (!strcmp(name, "{family}")) {{ {family}(call()); }}\n' for family in families)
    flags = [f"-DGPUCHECK_ACTION_FOR_{family}={action}" for family, action in chosen.items()]
    result, program = build(
        compiler, own + COMPAT + f"static int use(const char* name) {{ {uses} return 0; }}" + MAIN, *flags
    )
    assert (result.returncode, result.stderr) == (0, "")
    for family, action in chosen.items():
        ran = run(program, family, env=JSON)
        assert (ran.returncode, ran.stdout) == ENDINGS[action]
        assert [report["code"] for report in reports(ran.stderr)] == ([] if action == "throw" else [7])


@pytest.mark.parametrize("compiler", [C, CXX11, CXX17])
def test_a_projects_own_macro_gains_the_report_and_keeps_its_action(build, compiler):
    does = {
        "throw": 'throw std::runtime_error("")',
        "abort": "abort()",
        "exit": "exit(1)",
        "warn": "(void)0",
        "return": "return 1",
    }
    macro = (
        "#define MINE(x, act) do { __typeof__(x) s = (x); if (s != 0) { GPUCHECK_EXPLAIN(s, #x); act; } } while (0)\n"
    )
    uses = "".join(f'if (!strcmp(name, "{action}")) MINE(call(), {does[action]});\n' for action in actions_in(compiler))
    result, program = build(
        compiler,
        f"#include <gpucheck/gpucheck.h>\n{macro}static int use(const char* name) {{ {uses} return 0; }}{MAIN}",
    )
    assert result.returncode == 0, result.stderr
    for action in actions_in(compiler):
        ran = run(program, action, env=JSON)
        assert (ran.returncode, ran.stdout) == ENDINGS[action]
        assert [(report["name"], report["expression"]) for report in reports(ran.stderr)] == [
            ("CUBLAS_STATUS_INVALID_VALUE", "call()")
        ]


@pytest.mark.parametrize("compiler", [CXX11, CXX14, CXX17, "clang++ -std=c++17"])
def test_only_an_integer_result_is_returned(build, compiler):
    integers = ["int", "long", "size_t"]
    others = ["bool", "double", "void", "void*", "std::string", "cublasStatus_t", "const int&", "std::string&", "Flag"]
    others += ["std::optional<int>"] if "17" in compiler else []
    text = "#include <string>\n#if __cplusplus >= 201703L\n#include <optional>\n#endif\ntypedef bool Flag;\n" + COMPAT
    text += "".join(
        f"{result} f{n}() {{ CHECK_CUDA(call()) abort(); }}\n" for n, result in enumerate(integers + others)
    )
    uses = "".join(f"if (atoi(name) == {n}) f{n}();\n" for n in range(len(integers), len(integers + others)))
    uses += "".join(f"if (atoi(name) == {n}) return int(f{n}());\n" for n in range(len(integers)))
    result, program = build(
        compiler, text + f"static int use(const char* name) {{ {uses} return 0; }}" + MAIN, "-I", ROOT / "include"
    )
    assert result.returncode == 0, result.stderr
    for n, kind in enumerate(integers + others):
        ran = run(program, str(n), env=JSON)
        assert (ran.returncode, ran.stdout, len(reports(ran.stderr))) == (
            *ENDINGS["return" if kind in integers else "exit"],
            1,
        ), kind


def test_in_c_the_report_says_that_the_type_was_not_seen(build):
    _, program = build(C, COMPAT + "static _Bool use(const char* name) { CHECK_CUDA(call()) return !name; }" + MAIN)
    assert "as a bool is true" in run(program).stderr


@pytest.mark.parametrize("compiler", [C, CXX11, CXX17])
def test_check_cuda_errors_stops_on_a_warning_of_npp(build, compiler):
    body = "NppStatus status = NPP_NO_OPERATION_WARNING; checkCudaErrors(status); return !name;"
    _, program = build(compiler, COMPAT + f"static int use(const char* name) {{ {body} }}" + MAIN)
    ran = run(program)
    assert ran.returncode == 1
    assert "NPP_NO_OPERATION_WARNING" in ran.stderr


@pytest.mark.parametrize("compiler", [CXX14, CXX17])
def test_a_constructor_gets_the_remedy(build, compiler):
    result, _ = build(compiler, COMPAT + "struct Plan { Plan() { CHECK_CUDA(call()) } };", "-fsyntax-only")
    assert "Use CUDA_CHECK or GPUCHECK_WARN here" in next(
        line for line in result.stderr.splitlines() if "error" in line
    )


@pytest.mark.parametrize("compiler", [C, CXX11, CXX14, "clang -std=c11 -x c"])
@pytest.mark.parametrize(
    ("text", "announced"),
    [
        (COMPAT + COMPAT, 0),
        ("#define CUDA_CHECK(x, y) x\n" + COMPAT + COMPAT, 1),
        (COMPAT + "#undef CUDA_CHECK\n#define CUDA_CHECK(x) do { if (x) exit(1); } while (0)\n" + COMPAT, 1),
        ("#define CUDA_CHECK(x) x\n#define GPUCHECK_KEEP_CUDA_CHECK\n" + COMPAT, 0),
        (
            "#define TORCH_CHECK(x) (x)\n#define CHECK_CUDA(x) TORCH_CHECK(x)\n"
            + COMPAT
            + "int isCuda = CHECK_CUDA(1);",
            0,
        ),
    ],
)
def test_a_takeover_is_announced_without_breaking_werror(build, compiler, text, announced):
    result, _ = build(compiler, text + "\nint main(void) { return (int)call(); }", "-fsyntax-only")
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("replaces your CUDA_CHECK: on failure") == announced
    assert announced or not result.stderr


@pytest.mark.parametrize(
    ("compiler", "before"),
    [
        (CXX11, ""),
        (CXX17, "#define GPUCHECK_ACTION_FOR_CUDA_RT_CALL warn\n"),
        (CXX17, "#define CUFFT_CALL(x) { if (x != 0) puts(#x); }\n"),
    ],
)
def test_the_samples_need_no_semicolon(build, compiler, before):
    result, _ = build(
        compiler, before + COMPAT + "void f() { CUDA_RT_CALL(call()) CUFFT_CALL(call()) }", "-fsyntax-only"
    )
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("action", ["throw", "ignore"])
def test_an_impossible_action_is_an_error(build, action):
    result, _ = build(C, COMPAT, f"-DGPUCHECK_ACTION_FOR_gpuErrchk={action}", "-fsyntax-only")
    assert result.returncode != 0
    assert "must be abort, exit, warn, return" in result.stderr
