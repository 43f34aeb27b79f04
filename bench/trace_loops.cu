// Loops of real calls. This is linked three times, and trace.cpp loads them all.
#include <cublas_v2.h>

#include <gpucheck/gpucheck.hpp>
#include <string_view>

#include "trace_loops.hpp"

static __global__ void touch(float* data, const float* other, int count) {
  if (count < 0) data[0] = other[0];
}

extern "C" void makeLane(Lane& lane) {
  GPUCHECK(cudaStreamCreateWithFlags(&lane.stream, cudaStreamNonBlocking));
  GPUCHECK(cudaMalloc(&lane.data, 1U << 16U));
  GPUCHECK(cublasCreate(&lane.blas));
  GPUCHECK(cublasSetStream(lane.blas, lane.stream));
}

extern "C" void runLoop(const Lane& lane, std::string_view loop, int steps) {
  constexpr int n = 64;
  const float one = 1;
  float* const other = lane.data + std::ptrdiff_t{n} * n;
  const auto repeat = [&](std::string_view name, auto step) {
    for (int i = name == loop ? steps : 0; i > 0; --i) step();
  };
  const auto launch = [&] { GPUCHECK_LAUNCH(touch<<<1, 32, 0, lane.stream>>>(lane.data, other, n)); };
  repeat("launch", launch);
  repeat("launch and wait", [&] {
    launch();
    GPUCHECK(cudaStreamSynchronize(lane.stream));
  });
  repeat("copy", [&] { GPUCHECK(cudaMemcpyAsync(lane.data, other, 4096, cudaMemcpyDeviceToDevice, lane.stream)); });
  repeat("GEMM", [&] {
    GPUCHECK(cublasSgemm(lane.blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, other, n, other, n, &one, lane.data, n));
  });
  GPUCHECK(cudaStreamSynchronize(lane.stream));
}
