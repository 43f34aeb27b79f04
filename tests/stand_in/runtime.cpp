#include "runtime.hpp"

#include <sys/mman.h>

#include <array>
#include <utility>

#include "driver.hpp"

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter)
extern "C" int cuMemAlloc_v2(void**, std::size_t);
extern "C" int cuMemFree_v2(void*);
extern "C" int cuCtxSynchronize();
extern "C" int cuStreamQuery(void*);
extern "C" int cuPointerGetAttributes(unsigned, int*, void**, const void*);

namespace {

thread_local cudaError_t pending = cudaSuccess;
std::array<int, 16> streams;
std::atomic<std::size_t> streamsMade{0};
std::array<char, 4096> graphs;
std::size_t graphsMade = 0;

cudaError_t leave(int status) { return status != 0 ? pending = static_cast<cudaError_t>(status) : cudaSuccess; }

}  // namespace

cudaError_t cudaMalloc(void** address, std::size_t size) { return leave(cuMemAlloc_v2(address, size)); }
cudaError_t cudaFree(void* address) { return leave(cuMemFree_v2(address)); }
cudaError_t cudaMemset(void* address, int, std::size_t) { return leave(address == nullptr ? 1 : 0); }
cudaError_t cudaStreamCreate(void** stream) {
  return *stream = &streams.at(streamsMade++ % streams.size()), cudaSuccess;
}
cudaError_t cudaStreamDestroy(void*) { return cudaSuccess; }
cudaError_t cudaStreamQuery(void* stream) { return static_cast<cudaError_t>(cuStreamQuery(stream)); }
cudaError_t cudaStreamAddCallback(void*, void (*)(), void*, unsigned) { return cudaSuccess; }
cudaError_t cudaEventCreate(void** event) {
  return *event = mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), cudaSuccess;
}
cudaError_t cudaEventDestroy(void* event) { return munmap(event, 4096), cudaSuccess; }
cudaError_t cudaEventRecord(void* event, void*) { return leave(*static_cast<volatile int*>(event)); }
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t count, cudaMemcpyKind kind, void*) {
  for (std::size_t i = 0; i < count; ++i)
    if (kind == cudaMemcpyDeviceToHost) {
      static_cast<volatile char*>(to)[i] = 0;
    } else if (static_cast<const volatile char*>(from)[i] == 1) {
      break;
    }
  return cudaSuccess;
}
int cublasSscal_v2(void*, int, const float* alpha, float*, int) { return *alpha == 0 ? 7 : 0; }
int cublasSgemm_v2(void*, int, int, int, int, int, const float*, const float*, int, const float*, int, const float*,
                   float*, int) {
  return 0;
}
int ncclAllReduce(const void*, void*, std::size_t, int, int, void*, void*) { return 0; }
cudaError_t cudaDeviceReset() { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(void*) { return leave(cuCtxSynchronize()); }
cudaError_t cudaDeviceSynchronize() { return leave(cuCtxSynchronize()); }
cudaError_t cudaLaunchHostFunc(void*, void (*function)(void*), void* data) { return function(data), cudaSuccess; }
cudaError_t cudaStreamBeginCapture(void*, int) { return standIn()->isCapturing = true, cudaSuccess; }
cudaError_t cudaStreamEndCapture(void*, void** graph) {
  return standIn()->isCapturing = false, *graph = &graphs.at(graphsMade++), cudaSuccess;
}
cudaError_t cudaGraphInstantiateWithFlags(void** executable, void*, unsigned long long) {
  return cudaStreamEndCapture(nullptr, executable);
}
cudaError_t cudaGraphLaunch(void*, void*) { return cudaSuccess; }
cudaError_t cudaGraphDestroy(void*) { return cudaSuccess; }
cudaError_t cudaGraphExecDestroy(void*) { return cudaSuccess; }
cudaError_t cudaGetLastError() { return std::exchange(pending, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return pending; }

cudaError_t cudaLaunchKernel(const void*, dim3 grid, dim3, void**, std::size_t, void*) {
  return leave(grid.x == 0 ? 9 : cuCtxSynchronize());
}
cudaError_t __cudaLaunchKernel(const void*, dim3, dim3, void**, std::size_t, void*) {
  return leave(cuCtxSynchronize());
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t count, cudaMemcpyKind kind) {
  const char* onDevice = static_cast<const char*>(kind == cudaMemcpyHostToDevice ? to : from);
  const char* start = nullptr;
  std::size_t size = 0;
  std::array<int, 2> attributes{11, 12};
  std::array<void*, 2> answers{static_cast<void*>(&start), &size};
  cuPointerGetAttributes(2, attributes.data(), answers.data(), onDevice);
  return leave(start == nullptr || onDevice + count > start + size ? 1 : 0);
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter)

void* allocateElsewhere(std::size_t size) {
  void* address = nullptr;
  cuMemAlloc_v2(&address, size);
  return address;
}

void freeElsewhere(void* address) { cuMemFree_v2(address); }

cudaError_t failElsewhere() { return leave(1); }
