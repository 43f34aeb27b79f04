// The one kernel of the planted programs, on a GPU or in the simulation, and a way to call past the trace.
#pragma once

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <array>

struct View {
  const void* data;
  const void* other;
};

enum class Fault : int { none, wild, misaligned, assertion };

/// The arguments of the kernel `step`. It follows no pointer unless it is to fault, which it does after some 20 ms.
struct Step {
  int id = 0;
  Fault fault = Fault::none;
  float* data = nullptr;
  float* end = nullptr;
  View view{};

  std::array<void*, 5> addresses() { return {&id, &fault, static_cast<void*>(&data), static_cast<void*>(&end), &view}; }
};

void* stepKernel();
bool isOnRealGpu();

/// The function as a library that is not linked with the trace would call it.
#define UNTRACED(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_DEFAULT, SYMBOL_OF(function)))
#define SYMBOL_OF(function) #function

#ifndef __CUDACC__  // under which the runtime's functions have overloads
__attribute__((always_inline)) inline cudaError_t launch(Step step, cudaStream_t stream = nullptr,
                                                         bool isTraced = true) {
  auto arguments = step.addresses();
  if (!isTraced) return UNTRACED(cudaLaunchKernel)(stepKernel(), {}, {}, arguments.data(), 0, stream);
  return cudaLaunchKernel(stepKernel(), {}, {}, arguments.data(), 0, stream);  // launch helper
}
#endif

/// What a graph's kernel node needs in order to run a step.
struct Node {
  explicit Node(const Step& wanted) : step(wanted) {}
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  Step step;
  std::array<void*, 5> arguments = step.addresses();
  cudaKernelNodeParams parameters{stepKernel(), {}, {}, 0, arguments.data(), nullptr};
};
