// Times a diagnosed failure, from the failed call's return to the rendered report. The calls fail for real.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cufft.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <gpucheck/gpucheck.hpp>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;
Clock::time_point returned;
gpucheck::Cause cause;
std::size_t reportBytes;

template <class S>
S stamp(S status) {
  returned = Clock::now();
  return status;
}

void consume(const gpucheck::Error& error) {
  cause = error.cause();
  reportBytes = error.report().size();
}

template <class Check>
void measure(const char* call, const char* policy, Check check) {
  std::vector<double> times;
  for (int i = 0; i <= 301; ++i) {
    try {
      check();
    } catch (const gpucheck::Exception& exception) {
      cause = exception.error().cause();
    }
    times.push_back(std::chrono::duration<double, std::micro>(Clock::now() - returned).count());
  }
  std::sort(times.begin() + 1, times.end());
  std::printf("| `%s` | %s | %s | %.1f | %.1f | %.0f |\n", call, name(cause), policy, times[151], times[286], times[0]);
}

}  // namespace

// The checks quote these as written, so the diagnosis sees the real names.
#define cudaMemset(...) stamp(cudaMemset(__VA_ARGS__))
#define cufftPlan1d(...) stamp(cufftPlan1d(__VA_ARGS__))
#define cublasCreate_v2(...) stamp(cublasCreate_v2(__VA_ARGS__))

int main() {
  gpucheck::setReportHandler(consume);
  std::puts("| Call | Cause | Policy | Median, µs | 95th percentile | First |\n| --- | --- | --- | --- | --- | --- |");
  void* data = nullptr;
  const bool hasGpu = cudaMalloc(&data, 16) == cudaSuccess;
  measure("cudaMemset", "Warn", [&] { GPUCHECK_WARN(cudaMemset(data, 0, 1U << 30U)); });
  measure("cudaMemset", "Throw", [&] { GPUCHECK_THROW(cudaMemset(data, 0, 1U << 30U)); });

  for (std::size_t bytes = std::size_t{1} << 36U; hasGpu && bytes >= 1024;)
    if (cudaMalloc(&data, bytes) != cudaSuccess) bytes /= 2;
  cufftHandle plan = 0;
  measure("cufftPlan1d", "Warn", [&] { GPUCHECK_WARN(cufftPlan1d(&plan, 4096, CUFFT_C2C, 1)); });
  measure("cufftPlan1d", "Throw", [&] { GPUCHECK_THROW(cufftPlan1d(&plan, 4096, CUFFT_C2C, 1)); });
  cublasHandle_t blas = nullptr;
  measure("cublasCreate", "Warn", [&] { GPUCHECK_WARN(cublasCreate(&blas)); });
  measure("cublasCreate", "Throw", [&] { GPUCHECK_THROW(cublasCreate(&blas)); });
  return reportBytes > 0 ? 0 : 1;
}
