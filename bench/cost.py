"""What a successful check costs in instructions, bytes and compile time, over the same calls unchecked."""

import os
import re
import resource
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

SITES = 1000
COMPILE = [os.environ.get("CXX", "g++"), "-std=c++17", "-O2", "-fPIC", f"-I{Path(__file__).resolve().parent.parent}/include"]
GPUCHECK = "#include <gpucheck/gpucheck.hpp>\n#define CHECK GPUCHECK\n"
TEXTBOOK = r"""
#include <cstdio>
#include <cstdlib>
extern "C" const char* cudaGetErrorString(cudaError);
#define CHECK(call) do { cudaError e = (call); if (e != cudaSuccess) { \
  std::fprintf(stderr, "%s:%d: %s: %s\n", __FILE__, __LINE__, #call, cudaGetErrorString(e)); std::exit(1); } } while (0)
"""
MACROS = {
    "Textbook macro": TEXTBOOK,
    "`GPUCHECK`, Throw": GPUCHECK,
    "`GPUCHECK`, Abort": "#define GPUCHECK_POLICY gpucheck::Abort\n" + GPUCHECK,
}
UNCHECKED = "#define CHECK(call) (void)(call)\n"


@dataclass
class Cost:
    instructions: int
    hot_bytes: int
    all_bytes: int
    seconds: float


def compile_seconds(source: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*COMPILE, "-c", source.name, "-o", "out.o"], cwd=source.parent, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cost_of(directory: Path, macro: str, per_function: int) -> Cost:
    lines = ["enum cudaError { cudaSuccess, cudaErrorUnknown = 999 };", macro]
    lines += [f'extern "C" cudaError cudaSomeOp(void*, void*, int);', "void after();"]
    for first in range(0, SITES, per_function):
        calls = [f"cudaSomeOp(destination, sourceData, {1000 + site})" for site in range(first, first + per_function)]
        assert all(len(call) == 41 for call in calls), calls[0]
        lines += [f"void step{first}(void* destination, void* sourceData) {{", *(f"CHECK({call});" for call in calls), "after(); }"]
    source = directory / "sites.cpp"
    source.write_text("\n".join(lines))
    seconds = compile_seconds(source)

    def output(*command: str) -> str:
        return subprocess.check_output([*command, directory / "out.o"], text=True)

    # The functions are straight lines, so what is in their hot part, up to the final call, is what a success runs.
    hot = re.findall(r"<_Z\d+step\w+>:\n(.*?\n)[^\n]*_Z5afterv", output("objdump", "-dr", "--insn-width=15", "-j", ".text"), re.S)
    encodings = re.findall(r"^ +\w+:\t((?:\w\w )+)", "".join(hot), re.M)
    all_bytes = int(output("size").splitlines()[1].split()[3])
    return Cost(len(encodings), sum(len(encoding.split()) for encoding in encodings), all_bytes, seconds)


def header_ratio(directory: Path) -> None:
    times: dict[str, list[float]] = {"system_error": [], "gpucheck/gpucheck.hpp": []}
    for _ in range(21):
        for header, samples in times.items():
            (directory / "header.cpp").write_text(f"#include <{header}>\n")
            samples.append(compile_seconds(directory / "header.cpp"))
    base, ours = (min(samples) for samples in times.values())
    print(f"\n`<gpucheck/gpucheck.hpp>` compiles in {ours:.3f} s and `<system_error>` in {base:.3f} s: {ours / base:.2f} times.")


def main() -> None:
    print(subprocess.check_output([COMPILE[0], "--version"], text=True).splitlines()[0], *COMPILE[1:4], "\n")
    print("| Check | Sites per function | Instructions | Hot bytes | All bytes | Compile time, s |\n|" + " --- |" * 6)
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        for per_function in (SITES, 10):
            base = cost_of(directory, UNCHECKED, per_function)
            for label, macro in MACROS.items():
                cost = cost_of(directory, macro, per_function)
                extra = [cost.instructions - base.instructions, cost.hot_bytes - base.hot_bytes, cost.all_bytes - base.all_bytes]
                print(f"| {label} | {per_function} |", *(f"{value / SITES:.1f} |" for value in extra), f"{cost.seconds:.2f} |")
        header_ratio(directory)


if __name__ == "__main__":
    main()
