"""Each way to get gpucheck, tried by a consumer outside the checkout. VCPKG_PREFIX is a conda prefix with vcpkg."""

import json
import os
import re
import shlex
import shutil
import tempfile
from pathlib import Path

from harness import ROOT, Case, built, run

HERE = ROOT / "tests/packages"
OPTIONAL = "-DCOMPONENTS=locate;trace"


class Package(Case):
    def setUp(self):
        super().setUp()
        self.consumer = Path(shutil.copytree(HERE / "consumer", self.scratch / "consumer"))
        self.env = {}

    def do(self, *command):
        return self.succeed(*command, env=self.env, cwd=self.consumer, timeout=900).stdout

    def assertReports(self, *command, traced=False):
        report = self.succeed(*command, env=self.env, cwd=self.consumer).stderr
        self.assertRegex(report, r"real.cpp:\d+: in choose: cudaSetDevice\(device\) failed\n  status  cudaError")
        self.assertEqual("  call    device=99" in report, traced, report)
        return report

    def assertWorks(self, directory, optional=True):
        self.assertRegex(self.do(directory / "main"), r"main.cpp:\d+: in main: CALL failed\n  status  \w+ \(\d+\)")
        self.assertReports(directory / "real")
        self.assertNotIn("libfmt", self.do("readelf", "-d", directory / "real"))
        if optional:
            self.succeed(directory / "unaware", env=self.env | {"GPUCHECK_LOCATE": "1"})
            self.assertReports(directory / "traced", traced=True)

    def cmake(self, name, *options, targets=("all",)):
        self.do("cmake", "-GNinja", "-S.", f"-B{name}", *options)
        return self.do("cmake", "--build", name, "--verbose", "--target", *targets)

    def commit(self, repository):
        for command in ("init -q -b main", "add .", "-c user.name=test -c user.email=test@localhost commit -qm snapshot"):
            self.do("git", "-C", repository, *command.split())
        return repository

    def repository(self, is_whole=True):
        """Unless whole, it traces only the calls that the consumer makes. Other tests have meson make all the wrappers."""
        ignore = shutil.ignore_patterns(".*", "build", "build-ci", "build-install", "build-prefix-*")
        copy = shutil.copytree(ROOT, self.scratch / "gpucheck", ignore=ignore)
        if not is_whole:
            table = copy / "src/status/functions.def"
            table.write_text(re.sub(r'^(FUNCTION(?!.*(?:cudaSetDevice|LastError),)[^"\n]*), ".*', r"\1)", table.read_text(), flags=re.M))
        return self.commit(copy)

    def mirror_fmt(self):
        """Has git fetch fmt from a local repository, with the system's headers in it."""
        wrap = dict(re.findall(r"^(\w+) = (.*)", (ROOT / "subprojects/gpucheck-fmt.wrap").read_text(), re.M))
        mirror = self.scratch / "fmt"
        shutil.copytree(Path(self.do("pkg-config", "--variable=includedir", "fmt").strip()) / "fmt", mirror / "include/fmt")
        self.do("git", "-C", self.commit(mirror), "tag", wrap["revision"])
        self.env |= {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": f"url.file://{mirror}.insteadOf", "GIT_CONFIG_VALUE_0": wrap["url"]}


class Sources(Package):
    def test_from_a_wrap_file_where_fmt_is_too_old(self):
        wrap = re.search(r"```ini\n(.*?)```", (ROOT / "docs/install.md").read_text(), re.S)[1]
        (self.consumer / "subprojects").mkdir()
        (self.consumer / "subprojects/gpucheck.wrap").write_text(wrap.replace("/path/to/gpucheck", str(self.repository(is_whole=False))))
        self.mirror_fmt()
        (self.scratch / "fmt.pc").write_text("includedir=/usr/include\nName: fmt\nDescription: old\nVersion: 8.1.1\nLibs: -lfmt\n")
        self.env |= {"PKG_CONFIG_PATH": str(self.scratch), "CXX": "clang++"}
        self.assertNotIn("doctest", self.do("meson", "setup", "build", "--buildtype=plain"))
        self.assertIn("gpucheck-fmt/include", (self.consumer / "build/compile_commands.json").read_text())
        self.do("meson", "compile", "-C", "build", "main", "unaware", "real", "traced")
        self.assertWorks(self.consumer / "build")
        self.assertEqual(json.loads(self.do("meson", "introspect", "--tests", "build")), [])
        self.assertNotIn("examples", self.do("meson", "introspect", "--targets", "build"))

    def test_fetch_content_then_add_subdirectory_then_cmake_install(self):
        build = self.consumer / "build"
        self.cmake("build", "-DLANGUAGES=CXX", OPTIONAL, f"-DGPUCHECK_URL=file://{self.repository()}")
        self.assertWorks(build)
        # The same directories, so that the libraries need not be compiled again.
        self.do("rm", "build/main", "build/real", "build/traced", "build/unaware")
        self.cmake("build", "-DGPUCHECK_URL=", f"-DCOPY={build}/_deps/gpucheck-src", "-DGPUCHECK_INSTALL=ON")
        self.assertWorks(build)
        self.do("cmake", "--install", "build", "--prefix", self.scratch / "prefix")
        shutil.rmtree(build)
        self.cmake("build", "-DLANGUAGES=CXX", OPTIONAL, f"-DCMAKE_PREFIX_PATH={self.scratch}/prefix")
        self.assertWorks(build)

    def test_cmake_fetches_fmt_for_a_shared_library_in_a_cuda_project(self):
        self.mirror_fmt()
        options = ["-DLANGUAGES=CUDA", "-DCMAKE_CUDA_ARCHITECTURES=75", "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON", "-DBUILD_SHARED_LIBS=ON"]
        self.assertIn("gpucheck_fmt-src/include", self.cmake("build", f"-DCOPY={ROOT}", *options))
        self.assertWorks(self.consumer / "build", optional=False)

    def test_a_plain_copy(self):
        for folder in ("include", "src"):
            shutil.copytree(ROOT / folder, self.consumer / "gpucheck" / folder)
        self.do("sh", "-c", re.search(r"^c\+\+ .*gpucheck.cpp.*", (ROOT / "docs/install.md").read_text(), re.M)[0] + " -O0")
        self.do("nvcc", "-Igpucheck/include", "real.cpp", "gpucheck.o", "-o", "real")
        self.assertReports("./real")


class Prefix(Package):
    def install_and_use(self, kind):
        first, prefix = self.scratch / "first", self.scratch / "moved"
        # Beside the tested build and with its options, so that a compiler cache has the objects.
        tested = Path(built("BUILD"))
        options = json.loads(self.do("meson", "introspect", "--buildoptions", tested))
        alike = [f"-D{o['name']}={str(o['value']).lower()}" for o in options if o["name"] in ("debug", "optimization", "werror")]
        with tempfile.TemporaryDirectory(dir=tested.parent, prefix="build-prefix-") as library:
            self.do("meson", "setup", library, ROOT, f"--prefix={first}", "--libdir=lib", f"--default-library={kind}", *alike)
            self.assertNotRegex(self.do("meson", "introspect", "--targets", library), "/tests/|/examples/")
            self.do("meson", "install", "-C", library)
        first.rename(prefix)
        self.assertIn("faults.cu:20", self.do(prefix / "bin/gpucheck-locate", ROOT / "tests/dumps/gather.core"))

        self.do(prefix / "bin/gpucheck-locate", "--", "true")

        self.cmake("cxx", f"-DCMAKE_PREFIX_PATH={prefix}", "-DLANGUAGES=CXX", OPTIONAL)
        self.assertWorks(self.consumer / "cxx")

        self.env = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
        core, locate, trace, fortran = (shlex.split(self.do("pkg-config", "--cflags", "--libs", "gpucheck" + part)) for part in ("", "-locate", "-trace", "-fortran"))
        self.do("c++", "-std=c++17", "main.cpp", *core, "-o", "main")
        self.do("cc", "unaware.c", "-Wl,--as-needed", *locate, "-o", "unaware")
        toolkit = Path(built("NVCC")).resolve().parent.parent
        cudart = [f"-I{toolkit}/include", f"-L{toolkit}/lib64", f"-Wl,-rpath,{toolkit}/lib64", "-lcudart"]
        self.do("c++", "-std=c++17", "real.cpp", *core, *cudart, "-o", "real")
        self.do("c++", "-std=c++17", "real.cpp", "-fuse-ld=lld", *trace, *cudart, "-o", "traced")
        self.assertWorks(self.consumer)
        self.do("meson", "setup", "by-meson")
        self.do("meson", "compile", "-C", "by-meson")
        self.assertWorks(self.consumer / "by-meson")

        (self.consumer / "job.f90").write_text("use gpucheck\ncall check_cufft(1, 'planning')\nend\n")
        self.do("gfortran", "job.f90", *fortran, "-o", "job")
        self.assertIn("planning failed", run(self.consumer / "job", env=self.env).stderr)

        hidden = ["c++", "-std=c++17", "-fvisibility=hidden", "plugin.cpp"]
        self.do(*hidden, "-DPLUGIN", "-shared", "-fPIC", *core, "-o", "plugin.so")
        self.do(*hidden, "./plugin.so", *core, "-o", "host")
        self.do("./host")

        self.cmake("cuda", f"-DCMAKE_PREFIX_PATH={prefix}", "-DLANGUAGES=CUDA", "-DCMAKE_CUDA_ARCHITECTURES=75", "-DCOMPONENTS=trace")
        self.assertReports("cuda/traced", traced=True)
        self.assertWorks(self.consumer / "cuda", optional=False)
        self.do("nvcc", "-x", "cu", "main.cpp", *locate, "-o", "main")
        self.do("nvcc", "-x", "cu", "real.cpp", *trace, "-o", "traced")
        self.assertWorks(self.consumer)
        return prefix

    def test_static(self):
        prefix = self.install_and_use("static")
        for wanted, is_found in (("2", True), ("2.0...<3", True), ("1.0...3", True), ("1.1", False), ("2.99", False), ("3", False), ("1.0...<2", False)):
            (self.scratch / "CMakeLists.txt").write_text(f"cmake_minimum_required(VERSION 3.22)\nproject(p NONE)\nfind_package(gpucheck {wanted} REQUIRED)")
            result = run("cmake", "-S", self.scratch, "-B", self.scratch / "versions", f"-DCMAKE_PREFIX_PATH={prefix}")
            self.assertEqual(result.returncode == 0, is_found, wanted + result.stderr)

    def test_shared(self):
        library = self.install_and_use("shared") / "lib/libgpucheck.so"
        trace = shlex.split(self.do("pkg-config", "--cflags", "--libs", "gpucheck-trace"))
        self.do("nvcc", "-g", "launch.cu", *trace, "-o", "launch")
        self.assertRegex(run(self.consumer / "launch", env=self.env | {"GPUCHECK_TRACE": "report"}).stderr, r"(?s)launch.cu:5: in main: .*gridDim=0")
        self.do("nvcc", "-shared", "-Xcompiler", "-fPIC", "real.cpp", *trace, "-o", "first.so")
        shutil.copy(self.consumer / "first.so", self.consumer / "second.so")
        script = "from ctypes import CDLL; CDLL('./first.so').choose(99); CDLL('./second.so').choose(98)"
        self.assertIn("  call    device=98", self.assertReports("python3", "-c", script, traced=True))

        dynamic = self.do("readelf", "-d", library)
        self.assertIn("[libgpucheck.so.2]", dynamic)
        self.assertNotRegex(dynamic, r"\[lib(cu|fmt)")
        # Besides what the headers declare, only what the sources mark for the optional libraries.
        declared = "".join(path.read_text() for path in (ROOT / "include").rglob("*.h*"))
        sources = "".join(path.read_text() for path in (ROOT / "src").rglob("*.*pp"))
        declared += " ".join(re.findall(r"GPUCHECK_DETAIL_API [^;{]*", sources))
        for symbol in self.do("nm", "-DC", "--defined-only", "--format=just-symbols", library).splitlines():
            name = re.sub(r"\[abi:\w+\]", "", re.split("[(@]", symbol)[0]).split()[-1]
            self.assertTrue(name == "GPUCHECK_2" or name.startswith("gpucheck") and re.search(rf"\b{name.split('::')[-1].strip('~=')}\b", declared), symbol)


class Vcpkg(Package):
    def setUp(self):
        super().setUp()
        prefix = Path(built("VCPKG_PREFIX"))
        self.root = Path(shutil.copytree(prefix / "share/vcpkg", self.scratch / "vcpkg", ignore=shutil.ignore_patterns("versions")))
        (self.root / "vcpkg").unlink(missing_ok=True)
        (self.root / "vcpkg").symlink_to(prefix / "bin/vcpkg")
        (self.root / ".vcpkg-root").touch()
        self.env = {
            "VCPKG_ROOT": str(self.root),
            "VCPKG_FORCE_SYSTEM_BINARIES": "1",
            "VCPKG_BINARY_SOURCES": "clear",
            "VCPKG_DISABLE_METRICS": "1",
            "X_VCPKG_ASSET_SOURCES": "x-block-origin",
            "VCPKG_OVERLAY_PORTS": os.pathsep.join([f"{self.repository(is_whole=False)}/ports", f"{HERE}/overlays"]),
        }
        # What is tested here is the packaging, so the debug and the release build may share their objects.
        compiler = self.scratch / "c++"
        compiler.write_text(f'#!/bin/sh\nfor a; do shift; case $a in -g|-O3|-DNDEBUG) ;; *) set -- "$@" "$a" ;; esac; done\nexec {shutil.which("ccache") or ""} clang++ "$@"\n')
        compiler.chmod(0o755)
        self.env["CXX"] = str(compiler)
        self.toolchain = [f"-DCMAKE_TOOLCHAIN_FILE={self.root}/scripts/buildsystems/vcpkg.cmake", "-DLANGUAGES=CXX"]

    def test_classic_mode_with_both_features_in_debug_and_release(self):
        output = self.do(self.root / "vcpkg", "install", "gpucheck[locate,trace]:x64-linux", "--enforce-port-checks")
        self.assertIn("gpucheck::gpucheck", output)
        self.do(self.root / "installed/x64-linux/tools/gpucheck/gpucheck-locate", "--", "true")
        for kind, path in (("Debug", "x64-linux/debug/lib/libgpucheck.a"), ("Release", "x64-linux/lib/libgpucheck.a")):
            log = self.cmake(kind, *self.toolchain, OPTIONAL, f"-DCMAKE_BUILD_TYPE={kind}")
            self.assertEqual(set(re.findall(r"x64-linux/\S*libgpucheck.a", log)), {path})
            self.assertWorks(self.consumer / kind)

    def test_manifest_mode_with_a_shared_library(self):
        (self.consumer / "vcpkg.json").write_text('{"dependencies": ["gpucheck"]}')
        self.cmake("build", *self.toolchain, "-DVCPKG_TARGET_TRIPLET=x64-linux-dynamic", "-DVCPKG_INSTALL_OPTIONS=--enforce-port-checks")
        self.assertWorks(self.consumer / "build", optional=False)
