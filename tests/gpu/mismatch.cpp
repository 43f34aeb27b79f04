// Run with a libcublas of another release first on the library path.
#include "scenario.hpp"

GPU_CASE(mixedCublas) {
  auto* const blas = gpucheck::resultOf<cublasHandle_t>(cublasCreate);
  constexpr int n = 64;
  const float* a = allocate(std::size_t{n} * n);
  float* c = allocate(std::size_t{n} * n);
  const float one = 1;
  GPUCHECK_WARN(cublasSgemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, CUDA_R_16BF, n, a, CUDA_R_16BF, n, &one,
                              c, CUDA_R_16BF, n));
  expect(Cause::libraryMismatch, {"libcublas.so", "libcublasLt.so", "is version"});
}
