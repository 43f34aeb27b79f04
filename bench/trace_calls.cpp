// What the trace adds to one call, and to the process's memory, over idle_runtime.cpp.
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <malloc.h>

#include <cstdio>

#include "pairs.hpp"

// What an untraced build calls.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" decltype(cudaMalloc) __real_cudaMalloc;
extern "C" decltype(cudaFree) __real_cudaFree;
extern "C" decltype(cudaMemsetAsync) __real_cudaMemsetAsync;
extern "C" decltype(cudaStreamSynchronize) __real_cudaStreamSynchronize;
extern "C" decltype(cudaLaunchKernel) __real_cudaLaunchKernel;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
#define CALL(function) (isTraced ? function : __real_##function)

namespace {

cudaStream_t stream = nullptr;
int (*getCurrentContext)(void**) = nullptr;

void fill(bool isTraced) { CALL(cudaMemsetAsync)(nullptr, 0, 0, stream); }
void wait(bool isTraced) { CALL(cudaStreamSynchronize)(stream); }
void launch(bool isTraced) { CALL(cudaLaunchKernel)(reinterpret_cast<void*>(launch), 1, 1, nullptr, 0, stream); }

/// The driver's share of a call on the default stream.
void askForContext(bool isTraced) {
  void* context = nullptr;
  if (isTraced) getCurrentContext(&context);
}

void allocateAndFree(bool isTraced) {
  void* address = nullptr;
  CALL(cudaMalloc)(&address, 64);
  CALL(cudaFree)(address);
}

void measure(const char* name, void (*step)(bool), int callsInStep) {
  constexpr int steps = 20000;
  std::printf("| %s |", name);
  for (const unsigned threads : {1U, 16U}) {
    const Comparison result = compare(threads, 21, steps * callsInStep, [=](unsigned /*thread*/, bool isTraced) {
      for (int i = 0; i < steps; ++i) step(isTraced);
    });
    std::printf(" %.1f |", result.extra);
  }
  std::puts("");
}

std::size_t heapAfter(int calls) {
  for (int i = 0; i < calls; i += 5) fill(true), launch(true), wait(true), allocateAndFree(true);
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

}  // namespace

int main() {
  // The trace asks the driver for the current context.
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) return std::puts("Skipped: there is no driver.") < 0 ? 1 : 0;
  reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"))(0);
  getCurrentContext = reinterpret_cast<decltype(getCurrentContext)>(dlsym(driver, "cuCtxGetCurrent"));
  std::puts("| The trace adds, in ns | 1 thread | 16 threads |\n| --- | --- | --- |");
  measure("a call that leaves no record", fill, 1);
  cudaMemsetAsync(nullptr, 0, 1, stream);
  measure("the same, once any call has failed", fill, 1);
  measure("a wait on the default stream", wait, 1);
  measure("a launch on the default stream", launch, 1);
  measure("of those two, asking the driver for the context", askForContext, 1);
  cudaStreamCreate(&stream);
  measure("a wait", wait, 1);
  measure("a launch", launch, 1);
  measure("an allocation or a free", allocateAndFree, 2);

  const std::size_t early = heapAfter(100'000);
  const std::size_t late = heapAfter(10'000'000);
  std::vector<void*> live(4000);
  const std::size_t withList = heapAfter(0);
  for (void*& address : live) cudaMalloc(&address, 64);
  std::printf("\nTen million calls grow the heap by %td bytes, and each live allocation by %zu.\n",
              static_cast<std::ptrdiff_t>(late - early), (heapAfter(0) - withList) / live.size());
}
