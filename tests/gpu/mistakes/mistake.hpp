// A mistake is a small program that ends in a failed check. test_mistakes.py runs each in a process of its own, and
// finds lines by their comments. Where one comes from a public report, that is named above it.
#pragma once

#include <cuda_runtime.h>

#include <gpucheck/gpucheck.hpp>
#include <vector>

bool enlist(const char* name, void (*mistake)());

#define MISTAKE(name)                                     \
  static void name();                                     \
  static const bool name##IsListed = enlist(#name, name); \
  static void name()

template <class T>
T* onDevice(std::size_t count) {
  T* data = nullptr;
  GPUCHECK(cudaMalloc(&data, count * sizeof(T)));  // onDevice
  return data;
}

template <class T>
T* onDevice(const std::vector<T>& values) {
  T* data = onDevice<T>(values.size());
  GPUCHECK(cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return data;
}
