"""Each way to get gpucheck, tried by a consumer outside the checkout. VCPKG_PREFIX is a conda prefix with vcpkg."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

from harness import ROOT, Case, built, run

HERE = ROOT / "tests/packages"


class Package(Case):
    def setUp(self):
        super().setUp()
        self.consumer = Path(shutil.copytree(HERE / "consumer", self.scratch / "consumer"))
        self.env = {}

    def do(self, *command):
        return self.succeed(*command, env=self.env, cwd=self.consumer, timeout=900).stdout

    def assertWorks(self, directory, locate=True):
        self.assertRegex(self.do(directory / "main"), r"main.cpp:\d+: in main: CALL failed\n  status  \w+ \(\d+\)")
        if locate:
            self.succeed(directory / "unaware", env=self.env | {"GPUCHECK_LOCATE": "1"})

    def cmake(self, name, *options):
        self.do("cmake", "-GNinja", "-S.", f"-B{name}", *options)
        return self.do("cmake", "--build", name, "--verbose")


class Subproject(Package):
    def test_from_a_wrap_file(self):
        repository = self.scratch / "gpucheck"
        shutil.copytree(ROOT, repository, ignore=shutil.ignore_patterns(".*", "build*"))
        for command in ("init -q", "add .", "-c user.name=test -c user.email=test@localhost commit -qm snapshot"):
            self.do("git", "-C", repository, *command.split())
        wrap = re.search(r"```ini\n(.*?)```", (ROOT / "docs/install.md").read_text(), re.S)[1]
        (self.consumer / "subprojects").mkdir()
        (self.consumer / "subprojects/gpucheck.wrap").write_text(wrap.replace("/path/to/gpucheck", str(repository)))
        self.assertNotIn("doctest", self.do("meson", "setup", "build", "--buildtype=plain"))
        self.do("meson", "compile", "-C", "build")
        self.assertWorks(self.consumer / "build")
        self.assertEqual(json.loads(self.do("meson", "introspect", "--tests", "build")), [])
        self.assertNotIn("examples", self.do("meson", "introspect", "--targets", "build"))


class Prefix(Package):
    def install_and_use(self, kind):
        first, prefix = self.scratch / "first", self.scratch / "moved"
        self.do("meson", "setup", "library", ROOT, f"--prefix={first}", "--libdir=lib", f"--default-library={kind}", "--buildtype=plain")
        self.assertNotRegex(self.do("meson", "introspect", "--targets", "library"), "/tests/|/examples/")
        self.do("meson", "install", "-C", "library")
        shutil.rmtree(self.consumer / "library")
        first.rename(prefix)
        self.assertIn("faults.cu:20", self.do(prefix / "bin/gpucheck-locate", ROOT / "tests/dumps/gather.core"))

        self.do(prefix / "bin/gpucheck-locate", "--", "true")

        self.cmake("cxx", f"-DCMAKE_PREFIX_PATH={prefix}", "-DLANGUAGES=CXX", "-DLOCATE=ON")
        self.assertWorks(self.consumer / "cxx")

        self.env = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
        core, locate, fortran = (shlex.split(self.do("pkg-config", "--cflags", "--libs", "gpucheck" + part)) for part in ("", "-locate", "-fortran"))
        self.do("c++", "-std=c++17", "main.cpp", *core, "-o", "main")
        self.do("cc", "unaware.c", "-Wl,--as-needed", *locate, "-o", "unaware")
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

        if not shutil.which("nvcc"):
            self.skipTest("all passed but the CUDA consumers: no nvcc")
        self.cmake("cuda", f"-DCMAKE_PREFIX_PATH={prefix}", "-DLANGUAGES=CUDA", "-DCMAKE_CUDA_ARCHITECTURES=75")
        self.assertWorks(self.consumer / "cuda", locate=False)
        self.do("nvcc", "-x", "cu", "main.cpp", *locate, "-o", "main")
        self.assertWorks(self.consumer)
        return prefix

    def test_static(self):
        self.install_and_use("static")

    def test_shared(self):
        library = self.install_and_use("shared") / "lib/libgpucheck.so"
        dynamic = self.do("readelf", "-d", library)
        self.assertIn("[libgpucheck.so.1]", dynamic)
        self.assertNotIn("[libcu", dynamic)
        # Besides what the headers declare, only what the sources mark for the optional libraries and older programs.
        declared = "".join(path.read_text() for path in (ROOT / "include").rglob("*.h*"))
        sources = "".join(path.read_text() for path in (ROOT / "src").rglob("*.*pp"))
        declared += " ".join(re.findall(r"GPUCHECK_DETAIL_API [^;{]*", sources))
        for symbol in self.do("nm", "-DC", "--defined-only", "--format=just-symbols", library).splitlines():
            name = re.sub(r"\[abi:\w+\]", "", re.split("[(@]", symbol)[0]).split()[-1]
            self.assertTrue(name == "GPUCHECK_1" or name.startswith("gpucheck") and re.search(rf"\b{name.split('::')[-1].strip('~=')}\b", declared), symbol)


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
            "VCPKG_OVERLAY_PORTS": os.pathsep.join([f"{ROOT}/ports", f"{HERE}/overlays"]),
        }
        self.toolchain = [f"-DCMAKE_TOOLCHAIN_FILE={self.root}/scripts/buildsystems/vcpkg.cmake", "-DLANGUAGES=CXX"]

    def test_classic_mode_with_the_locator_in_debug_and_release(self):
        output = self.do(self.root / "vcpkg", "install", "gpucheck[locate]:x64-linux", "--enforce-port-checks")
        self.assertIn("gpucheck::gpucheck", output)
        self.do(self.root / "installed/x64-linux/tools/gpucheck/gpucheck-locate", "--", "true")
        for kind, path in (("Debug", "x64-linux/debug/lib/libgpucheck.a"), ("Release", "x64-linux/lib/libgpucheck.a")):
            log = self.cmake(kind, *self.toolchain, "-DLOCATE=ON", f"-DCMAKE_BUILD_TYPE={kind}")
            self.assertEqual(set(re.findall(r"x64-linux/\S*libgpucheck.a", log)), {path})
            self.assertWorks(self.consumer / kind)

    def test_manifest_mode_with_a_shared_library(self):
        (self.consumer / "vcpkg.json").write_text('{"dependencies": ["gpucheck"]}')
        self.cmake("build", *self.toolchain, "-DVCPKG_TARGET_TRIPLET=x64-linux-dynamic", "-DVCPKG_INSTALL_OPTIONS=--enforce-port-checks")
        self.assertWorks(self.consumer / "build", locate=False)
