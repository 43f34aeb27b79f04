"""gpucheck inside someone else's process: plugins that are unloaded, and the old std::string."""

import os
import shlex

from harness import ROOT, run, succeed

CXX = [*shlex.split(os.environ["CXX"]), "-std=c++17", f"-I{ROOT}/include"]
LINK = shlex.split(os.environ["LINK"])
HERE = ROOT / "tests/process"


def test_a_plugin_with_checks_unloads_and_the_hosts_codes_outlive_it(tmp_path):
    succeed(*CXX, "-shared", "-fPIC", "-DPLUGIN", HERE / "unload.cpp", *LINK, "-o", tmp_path / "plugin.so")
    succeed(*CXX, HERE / "unload.cpp", *LINK, "-o", tmp_path / "host")
    assert " u " not in succeed("nm", "-D", tmp_path / "plugin.so").stdout
    assert succeed(tmp_path / "host", tmp_path / "plugin.so").stdout == "unloaded; CODEC_FULL (1): does not fit; 1\n"


def test_the_whole_interface_works_with_the_old_string(tmp_path):
    flags = ["-D_GLIBCXX_USE_CXX11_ABI=0", "-DGPUCHECK_TESTING", "-DWITHOUT_FMT"]
    succeed(*CXX, *flags, ROOT / "tests/released/interface.cpp", *LINK, "-o", tmp_path / "old")
    result = run(tmp_path / "old")
    assert (result.returncode, result.stdout) == (0, "all held\n"), result.stderr
