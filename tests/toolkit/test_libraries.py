"""The real libraries, failing for real without a working driver."""

import ctypes
import os
import re
import shutil
from pathlib import Path

from harness import JSON, Case, built, reports, run


class Libraries(Case):
    def failures(self, group, driver=None):
        env = JSON | {"FAKE_VERSION": "12020", "FAKE_INIT": "0"}
        if driver:
            (self.scratch / "libcuda.so.1").symlink_to(driver)
            env["LD_LIBRARY_PATH"] = f"{self.scratch}:{os.environ.get('LD_LIBRARY_PATH', '')}"
        return reports(self.succeed(built("REAL_CALLS"), group, env=env).stderr)

    def assertAll(self, found, cause, seen):
        self.assertGreaterEqual(len(found), 7)
        for report in found:
            self.assertEqual(report["cause"], cause, report)
            self.assertIn(seen, " ".join(report["seen"]))

    def require_no_driver(self):
        try:
            ctypes.CDLL("libcuda.so.1")
        except OSError:
            return
        self.skipTest("a driver is installed")

    def test_no_driver(self):
        self.require_no_driver()
        found = self.failures("start")
        self.assertAll(found, "no_driver", "libcuda.so.1")
        self.assertIn("--gpus all", found[0]["advice"])
        self.assertEqual(found[2]["expression"], "cublasCreate(&blas)")

    def test_stub_driver(self):
        stub = Path(os.environ["STUB_DIR"]) / "libcuda.so"
        self.assertAll(self.failures("start", stub), "stub_driver", str(stub.resolve()))

    def test_old_driver(self):
        if int(os.environ["TOOLKIT_MAJOR"]) < 13:
            self.skipTest("the stand-in driver is not older than this toolkit")
        self.assertAll(self.failures("start", built("FAKE_DRIVER")), "old_driver", "supports CUDA 12.2")

    def test_bad_arguments_are_not_blamed_on_the_driver_nor_on_an_earlier_call(self):
        found = {report["expression"].split("(")[0]: report for report in self.failures("arguments")}
        self.assertEqual(found.pop("nvrtcCompileProgram")["cause"], "unknown")
        self.assertGreaterEqual(len(found), 3)
        words = {"cudnnSetTensor4dDescriptor": "n <= 0", "ncclCommCount": "comm argument is NULL"}
        for name, report in found.items():
            self.assertEqual(report["cause"], "bad_argument", report)
            self.assertEqual([words.get(name, "none") in line for line in report["seen"]], [True] * (name in words), report)

    def test_a_cublas_from_elsewhere_is_blamed_unless_it_is_the_same_release(self):
        installed = Path(re.search(r"=> (\S+/libcublas\.so\S*)", run("ldd", built("REAL_CALLS")).stdout)[1])
        directory = self.scratch / "nvidia/cublas/lib"
        directory.mkdir(parents=True)
        shutil.copy(installed, directory)

        def diagnose():
            # Preloaded, since the program's rpath would win over the library path. The copy has no cuBLASLt beside it.
            path = f"{installed.parent}:{os.environ.get('LD_LIBRARY_PATH', '')}"
            env = JSON | {"LD_PRELOAD": str(directory / installed.name), "LD_LIBRARY_PATH": path}
            return reports(self.succeed(built("REAL_CALLS"), env=env).stderr)[0]

        report = diagnose()
        self.assertEqual(report["cause"], "library_mismatch")
        self.assertIn("does not record its version", report["seen"][0])
        real = report["seen"][1].split()[-1]
        other = real.split(".")[0] + ".99.1"
        (self.scratch / f"nvidia_cublas-{other}.7.dist-info").mkdir()
        self.assertEqual(diagnose()["seen"][0], f"{directory / installed.name} is version {other}")
        (self.scratch / f"nvidia_cublas-{other}.7.dist-info").rename(self.scratch / f"nvidia_cublas-{real}.7.dist-info")
        self.assertEqual(diagnose()["cause"], "bad_argument")

    def test_a_cufft_program_links_no_other_cuda_library(self):
        self.assertIn("CUFFT_INVALID_PLAN", self.succeed(built("CUFFT_ONLY")).stderr)
        loaded = [line.split()[0] for line in run("ldd", built("CUFFT_ONLY")).stdout.splitlines()]
        self.assertEqual([name.split(".")[0] for name in loaded if name.startswith(("libcu", "libnv", "libnccl"))], ["libcufft"])

    def test_the_demo_shows_real_failures_and_exits_0(self):
        self.require_no_driver()
        output = self.succeed(built("DEMO")).stdout
        self.assertIn("CUFFT_INTERNAL_ERROR (5)", output)
        self.assertIn("it aborted", output)
