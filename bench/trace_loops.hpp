#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <string_view>

/// What one thread works with.
struct Lane {
  cudaStream_t stream = nullptr;
  cublasHandle_t blas = nullptr;
  float* data = nullptr;
};

extern "C" void makeLane(Lane& lane);
extern "C" void runLoop(const Lane& lane, std::string_view loop, int steps);
