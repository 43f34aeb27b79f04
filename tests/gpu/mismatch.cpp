// Each of these runs with a library of another release first on the library path.
#include "scenario.hpp"

GPU_CASE(mixedCublas) {
  auto* const blas = gpucheck::resultOf<cublasHandle_t>(cublasCreate);
  constexpr int n = 64;
  const float* a = allocate(std::size_t{n} * n);
  float* c = allocate(std::size_t{n} * n);
  const float one = 1;
  GPUCHECK_WARN(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, a, n, &one, c, n));
  expect(Cause::libraryMismatch, {"libcublas.so", "libcublasLt.so", "is version"});
}

GPU_CASE(mixedDriver) {
  const Phrases says = {"the loaded driver, ", "the kernel module is version "};
  GPUCHECK_WARN(cudaFree(nullptr));
  expect(Cause::driverSetup, {"different driver releases", says[0], says[1]});
  expectFromEveryLibrary(Cause::driverSetup, says);
}
