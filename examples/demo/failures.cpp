// Each of these calls fails for real, with a GPU or without one.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cufft.h>
#include <cusparse.h>

#include <cstdio>
#include <gpucheck/gpucheck.hpp>

#include "demo.hpp"

#if __has_include(<cuda/std/expected>)
#include <gpucheck/cuda_expected.hpp>
#endif
#if __cplusplus > 202002L
#include <gpucheck/expected.hpp>
#endif

namespace {

void makePlan(int n) {
  cufftHandle plan = 0;
  GPUCHECK(cufftPlan3d(&plan, n, n, n, CUFFT_Z2Z));
  GPUCHECK_WARN(cufftDestroy(plan));
}

void showThrow() {
  std::puts("\n== Throw: a plan for a terabyte. The type of the exception follows the cause, not the status.");
  try {
    makePlan(4096);
  } catch (const gpucheck::OutOfMemory& error) {
    std::printf("caught OutOfMemory:\n%s\n", error.what());
  } catch (const gpucheck::Exception& error) {
    std::printf("caught Exception:\n%s\n", error.what());
  }
}

void showWarn() {
  std::puts("\n== Warn: a matrix with -1 rows. The check reports, with the arguments' values, and yields false.");
  cusparseDnMatDescr_t matrix = nullptr;
  const int rows = -1;
  const int columns = 8;
  if (!GPUCHECK_WARN(
          GPUCHECK_ARGS(cusparseCreateDnMat, &matrix, rows, columns, columns, nullptr, CUDA_R_32F, CUSPARSE_ORDER_ROW)))
    std::puts("carrying on");
}

#if __has_include(<cuda/std/expected>)
gpucheck::CudaExpected<void*> reserve(std::size_t bytes) {
  void* data = nullptr;
  GPUCHECK_TRY(cudaMalloc(&data, bytes));
  return data;
}

void showCudaExpect() {
  std::puts("\n== CudaExpect: a petabyte of GPU memory. The error comes back as a value.");
  if (const auto data = reserve(std::size_t{1} << 50U); !data) std::puts(data.error().report().c_str());
}
#else
void showCudaExpect() { std::puts("\n== CudaExpect: skipped, since it needs CUDA 12.4."); }
#endif

#if __cplusplus > 202002L
void showExpect() {
  std::puts("\n== Expect: a device that is not there. The error is a std::expected's, shown here as JSON.");
  const gpucheck::Expected<void> result = GPUCHECK_WITH(gpucheck::Expect, cudaSetDevice(99));
  if (!result) std::puts(gpucheck::toJson(result.error()).c_str());
}
#else
void showExpect() { std::puts("\n== Expect: skipped, since it needs a compiler with std::expected."); }
#endif

}  // namespace

void showFailures() {
  showThrow();
  showWarn();
  showCudaExpect();
  showExpect();
}

void showAbort() {
  cublasHandle_t blas = nullptr;
  GPUCHECK_ABORT(cublasCreate(&blas));
  GPUCHECK_ABORT(cublasSetVector(-1, sizeof(float), nullptr, 1, nullptr, 0));
}
