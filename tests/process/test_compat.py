"""Each drop-in name stops by default, in C and in C++."""

from harness import JSON, Case, built, reports, run

RUNTIME = "CUDA runtime"
DEFAULT_POLICY = {
    "CUDA_CHECK": RUNTIME, "CU_CHECK": "CUDA driver", "CUBLAS_CHECK": "cuBLAS", "CUFFT_CHECK": "cuFFT",
    "CUSPARSE_CHECK": "cuSPARSE", "CURAND_CHECK": "cuRAND", "CUSOLVER_CHECK": "cuSOLVER", "NVRTC_CHECK": "NVRTC",
    "CUDNN_CHECK": "cuDNN", "NCCL_CHECK": "NCCL", "CUDA_CALL": RUNTIME, "CUDA_CHECK_ERRORS": RUNTIME,
    "CUDA_CALL_KERNEL_AND_WAIT": RUNTIME,
}
EXITS = {
    "checkCudaErrors": RUNTIME, "checkCudaErrors-cublas": "cuBLAS", "checkCudaErrors-foreign": "unregistered",
    "getLastCudaError": RUNTIME, "gpuErrchk": RUNTIME, "gpuErrchk;": RUNTIME,
    "CUFFT_CALL": "cuFFT", "CUDA_RT_CALL": RUNTIME,
    "CHECK_CUDA": RUNTIME, "CHECK_CUDA;": RUNTIME, "CHECK_CUBLAS": "cuBLAS", "CHECK_CUSPARSE": "cuSPARSE",
}
CONTINUES = {"printLastCudaError": RUNTIME}


class Names(Case):
    def check(self, program, names, ending):
        for name, library in names.items():
            with self.subTest(program=program, name=name):
                good = run(built(program), name, "0")
                self.assertRegex(good.stdout, "^returned 0 after [13] call" if "WAIT" in name else "^returned 0 after 1 call")
                self.assertEqual((good.returncode, good.stderr), (0, ""))
                bad = run(built(program), name, "7", env=JSON)
                self.assertEqual((bad.returncode, bad.stdout), ending)
                (report,) = reports(bad.stderr)
                self.assertEqual((report["library"], report["code"], report["function"]), (library, 7, "use"))
                self.assertEqual(report["message"], "my text" if "LastCudaError" in name else "")

    def test_default_policy(self):
        self.check("COMPAT_C", DEFAULT_POLICY, (1, ""))
        self.check("COMPAT_CPP", DEFAULT_POLICY, (0, "threw after 1 call\n"))

    def test_the_others(self):
        for program in ("COMPAT_C", "COMPAT_CPP"):
            self.check(program, EXITS, (1, ""))
            self.check(program, CONTINUES, (0, "returned 0 after 1 call\n"))
            self.assertRegex(run(built(program), "EXCEPTION_MSG", "0").stdout, r"compat_names.c:\d+ my text\n")
