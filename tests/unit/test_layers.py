"""A failure travels one way: each folder of src/ includes only those before it."""

import re

from harness import ROOT

CORE = ["support", "platform", "status", "model", "evidence", "diagnosis", "render", "error", "policy", "check"]
LOCATE = ["locate/dump", "locate/fence", "locate/runtime", "locate/preload", "locate/cli"]
ORDER = [*CORE, "trace", *LOCATE, "fortran"]
PURE = {"diagnosis", "render"}
LIBRARIES = ("gpucheck/", "fmt/", "elfutils/", "libelf.h", "gelf.h", "dwarf.h", "cxxabi.h")
SYSTEM = re.compile(r"#include <(\S+\.h|thread|mutex|filesystem|fstream|iostream|csignal|ctime)>|\b((?:get|set)env)\(")


def layer_of(path):
    return next(layer for layer in ORDER if path.startswith(layer + "/"))


def breaches(path, text):
    own = layer_of(path)
    for included in re.findall(r'^#include "(.*)"', text, re.M):
        other = layer_of(included)
        is_impure = own in PURE and other in ("platform", "evidence")
        is_optional = own in CORE and "/optional/" in included and "/optional/" not in path
        is_sideways = own in LOCATE and other == "trace"
        if ORDER.index(other) > ORDER.index(own) or is_impure or is_optional or is_sideways:
            yield f"{path} includes {included}"
    for header, call in SYSTEM.findall(text):
        if own != "platform" and not header.startswith(LIBRARIES):
            yield f"{path} uses {header or call} outside platform/"


def sources():
    source = ROOT / "src"
    kinds = (".c", ".cpp", ".hpp", ".in")
    return {str(path.relative_to(source)): path.read_text() for path in source.glob("*/**/*") if path.suffix in kinds}


def test_no_include_runs_backwards():
    assert len(sources()) > 50
    assert [breach for path, text in sources().items() for breach in breaches(path, text)] == []


def test_a_breach_would_be_seen():
    for path, text in (
        ("status/a.cpp", '#include "policy/handler.hpp"'),
        ("diagnosis/a.cpp", '#include "evidence/driver.hpp"'),
        ("locate/dump/a.cpp", '#include "locate/fence/fence.hpp"'),
        ("policy/a.cpp", '#include "platform/optional/imports.hpp"'),
        ("policy/a.cpp", "#include <unistd.h>"),
        ("evidence/a.cpp", 'std::getenv("A")'),
    ):
        assert len(list(breaches(path, text))) == 1, path


def test_the_cores_unit_has_every_source_in_order():
    listed = re.findall(r'^#include "(.*)"', (ROOT / "src/gpucheck.cpp").read_text(), re.M)
    wanted = [path for path in sources() if path.endswith(".cpp") and path.rpartition("/")[0] in CORE]
    assert listed == sorted(wanted, key=lambda path: (ORDER.index(layer_of(path)), path))
