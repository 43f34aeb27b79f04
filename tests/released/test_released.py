"""Programs written, and binaries built, against release 1.0. Add files here, and never edit one."""

import hashlib
import os
import shlex
from pathlib import Path

import pytest
from harness import ROOT, built, run, succeed

HERE = ROOT / "tests/released"
RELEASE = "f364dce"
CXX = shlex.split(os.environ["CXX"])
LINK = shlex.split(os.environ["LINK"])
WHOLE = ["-std=c++2b", "-DGPUCHECK_TESTING", "-DGPUCHECK_WITH_LOCATE", "-fPIC", HERE / "interface.cpp"]


def libraries():
    locate = Path(built("LOCATE")).parent
    return [locate.parent, locate]


def test_no_released_file_has_changed():
    for line in (HERE / "SHA256SUMS").read_text().splitlines():
        digest, name = line.split()
        assert hashlib.sha256((HERE / name).read_bytes()).hexdigest() == digest, name


def test_the_enumerators_keep_their_numbers():
    rows = (line.split() for line in (HERE / "enumerators.txt").read_text().splitlines())
    source = "#include <gpucheck/status.hpp>\n"
    source += "".join(f"static_assert(static_cast<int>(gpucheck::{name}) == {number});\n" for name, number in rows)
    succeed(*CXX, "-std=c++17", f"-I{ROOT}/include", "-fsyntax-only", "-x", "c++", "-", stdin=None, input=source)


def build_and_run(tmp_path, include, link):
    env = {"LD_LIBRARY_PATH": ":".join(map(str, libraries())), "TMPDIR": str(tmp_path)}
    cccl = ["-DWITH_CCCL", *shlex.split(os.environ["TOOLKIT_FLAGS"])] if "CUDA_EXPECTED_TEST" in os.environ else []
    succeed(*CXX, f"-I{include}", *cccl, *WHOLE, *link, "-lfmt", "-o", tmp_path / "cpp")
    assert run(tmp_path / "cpp", env=env).stdout == "all held\n"
    succeed("cc", f"-I{include}", HERE / "interface.c", *link, "-o", tmp_path / "c")
    result = run(tmp_path / "c", env=env)
    assert (result.returncode, result.stdout, result.stderr.count(" failed\n")) == (1, "hook 1\n", 4)


def test_the_programs_build_and_run(tmp_path):
    build_and_run(tmp_path, ROOT / "include", [f"-L{libraries()[1]}", "-lgpucheck-locate", *LINK])


def test_the_fortran_program(tmp_path):
    module = Path(built("FORTRAN_LIB"))
    succeed("gfortran", f"-I{module.parent}", HERE / "interface.f90", module, *LINK, "-o", tmp_path / "f")
    assert "planning failed" in run(tmp_path / "f").stderr


def test_binaries_built_against_the_release_run_on_todays_libraries(tmp_path):
    if run("git", "-C", ROOT, "archive", RELEASE, "include", "-o", tmp_path / "headers.tar").returncode != 0:
        pytest.skip("the release's headers are not in this checkout's history")
    succeed("tar", "-xf", "headers.tar", cwd=tmp_path)
    # Linking needs only the released libraries' names and symbols, which had no version.
    stubs = []
    for listing in sorted(HERE.glob("*.symbols")):
        soname = f"{listing.stem}.so.1"
        source = "".join(f"void {symbol}(void) {{}}\n" for symbol in listing.read_text().split())
        stubs.append(tmp_path / soname)
        succeed("cc", "-shared", f"-Wl,-soname,{soname}", "-x", "c", "-", "-o", stubs[-1], stdin=None, input=source)
    build_and_run(tmp_path, tmp_path / "include", ["-Wl,-z,now", *stubs])


def test_every_released_symbol_is_exported_with_a_version():
    for directory, name in zip(libraries(), ("libgpucheck", "libgpucheck-locate"), strict=True):
        exported = succeed("nm", "-D", "--defined-only", "--format=just-symbols", directory / f"{name}.so.1").stdout
        released = {f"{symbol}@@GPUCHECK_1" for symbol in (HERE / f"{name}.symbols").read_text().split()}
        assert released - set(exported.split()) == set()
