// A runtime over the stand-in driver, in which a faulting kernel is as slow as can be: only a wait that has to cover it
// returns the fault. As the real ones do, it gives a new handle the address of the one that was destroyed last.
#include <cublas_v2.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "../stand_in/driver.hpp"
#include "step.hpp"

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter, readability-non-const-parameter)
extern "C" int cuMemAlloc_v2(void**, std::size_t);
extern "C" int cuMemFree_v2(void*);
extern "C" int cuCtxSynchronize();
extern "C" int cuPointerGetAttributes(unsigned, int*, void**, const void*);

struct CUgraphNode_st {
  bool faults;
  std::size_t index;
};
struct CUgraph_st {
  std::vector<CUgraphNode_st*> nodes;
  unsigned long long id = 0;
};
struct CUgraphExec_st {
  std::vector<bool> faults;
};
struct CUstream_st {
  unsigned long long id = 0;
  bool blocks = true;
  bool isBehindFault = false;
  cudaGraph_t capture = nullptr;
};
struct CUevent_st {
  bool isBehindFault = false;
};
struct CUmemPoolHandle_st {
  std::size_t cap = 0;
};
struct cudaArray {};
struct cublasContext {};

namespace {

unsigned long long lastId = 0;
bool isFaultQueued = false;
bool isFaultInBlockingStream = false;
CUstream_st legacy;
thread_local CUstream_st perThread;
thread_local cudaError_t pending = cudaSuccess;

template <class T>
std::vector<T*> spares;

template <class T>
cudaError_t make(T** handle, T value = {}) {
  if (spares<T>.empty()) spares<T>.push_back(new T);
  *handle = spares<T>.back();
  spares<T>.pop_back();
  **handle = std::move(value);
  return cudaSuccess;
}

template <class T>
cudaError_t destroy(T* handle) {
  spares<T>.push_back(handle);
  return cudaSuccess;
}

cudaError_t leave(int status) { return status != 0 ? pending = static_cast<cudaError_t>(status) : cudaSuccess; }

CUstream_st& streamOf(void* stream) {
  if (stream == cudaStreamPerThread) return perThread;
  return stream == nullptr ? legacy : *static_cast<cudaStream_t>(stream);
}

cudaError_t waitFor(bool isBehindFault) {
  if (isBehindFault) standIn()->killContext();
  return leave(cuCtxSynchronize());
}

cudaError_t enqueue(cudaStream_t handle, bool faults) {
  CUstream_st& stream = streamOf(handle);
  if (stream.capture != nullptr) {
    stream.capture->nodes.push_back(new CUgraphNode_st{faults, stream.capture->nodes.size()});
    return cudaSuccess;
  }
  const bool inherits = &stream == &legacy ? isFaultInBlockingStream : stream.blocks && legacy.isBehindFault;
  stream.isBehindFault = stream.isBehindFault || faults || inherits;
  isFaultQueued = isFaultQueued || faults;
  isFaultInBlockingStream = isFaultInBlockingStream || (stream.blocks && stream.isBehindFault);
  return waitFor(false);
}

bool faults(void* const* arguments) { return *static_cast<const Fault*>(arguments[1]) != Fault::none; }

std::vector<bool> faultsOf(cudaGraph_t graph) {
  std::vector<bool> all;
  all.reserve(graph->nodes.size());
  for (const CUgraphNode_st* node : graph->nodes) all.push_back(node->faults);
  return all;
}

bool anyOf(const std::vector<bool>& all) { return all != std::vector<bool>(all.size()); }

/// The bytes from a device address to the end of its allocation, or 0.
std::size_t roomAt(const void* address) {
  const char* start = nullptr;
  std::size_t size = 0;
  std::array<int, 2> attributes{11, 12};
  std::array<void*, 2> answers{static_cast<void*>(&start), &size};
  cuPointerGetAttributes(2, attributes.data(), answers.data(), address);
  return start != nullptr ? size - static_cast<std::size_t>(static_cast<const char*>(address) - start) : 0;
}

__attribute__((constructor)) void start() {
  standIn()->primaryIsActive = true;
  standIn()->idOfStream = [](void* stream) { return streamOf(stream).id; };
  standIn()->captureOfStream = [](void* stream) {
    return streamOf(stream).capture != nullptr ? streamOf(stream).capture->id : 0;
  };
}

}  // namespace

void* stepKernel() {
  static auto* const kernel = new StandIn::Kernel{"_Z4stepiiPfS_4View", {4, 4, 8, 8, 16}};
  return kernel;
}
bool isOnRealGpu() { return false; }

cudaError_t cudaGetLastError() { return std::exchange(pending, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return pending; }
cudaError_t cudaDeviceSynchronize() { return waitFor(isFaultQueued); }
cudaError_t cudaDeviceReset() { return cudaSuccess; }
cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void** arguments, std::size_t, cudaStream_t stream) {
  return enqueue(stream, faults(arguments));
}

cudaError_t cudaMalloc(void** address, std::size_t size) { return leave(cuMemAlloc_v2(address, size)); }
/// A graph keeps its addresses for as long as it lives, and the driver does not list them.
cudaError_t cudaMallocAsync(void** address, std::size_t size, cudaStream_t stream) {
  static std::uintptr_t ofGraphs = 0x3000'0000'0000;
  if (streamOf(stream).capture == nullptr) return cudaMalloc(address, size);
  return *address = reinterpret_cast<void*>(std::exchange(ofGraphs, ofGraphs + size)), cudaSuccess;  // NOLINT
}
cudaError_t cudaFreeAsync(void* address, cudaStream_t stream) {
  return streamOf(stream).capture == nullptr ? leave(cuMemFree_v2(address)) : cudaSuccess;
}
cudaError_t cudaFree(void* address) {
  return cudaDeviceSynchronize() != cudaSuccess ? pending : leave(cuMemFree_v2(address));
}
cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* wanted) {
  return make(pool, {wanted->maxSize});
}
cudaError_t cudaMallocFromPoolAsync(void** address, std::size_t size, cudaMemPool_t pool, cudaStream_t) {
  if (standIn()->poolBytes + size > pool->cap) return leave(cudaErrorMemoryAllocation);
  standIn()->poolBytes += size;
  return cudaMalloc(address, size);
}
cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc*, std::size_t, std::size_t, unsigned) {
  return make(array);
}
cudaError_t cudaMemcpy(void* to, const void* from, std::size_t count, cudaMemcpyKind kind) {
  if (count == 0) return cudaSuccess;
  const bool isUpload = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  if ((isUpload && roomAt(to) < count) || (kind != cudaMemcpyHostToDevice && roomAt(from) < count)) return leave(1);
  enqueue(nullptr, false);
  return waitFor(roomAt(to) == 0 && legacy.isBehindFault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return make(stream, {++lastId, flags == cudaStreamDefault});
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return destroy(stream); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return waitFor(streamOf(stream).isBehindFault); }
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return enqueue(stream, event->isBehindFault);
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return make(event); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(event); }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return waitFor(event->isBehindFault); }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const cudaError_t status = enqueue(stream, false);
  event->isBehindFault = streamOf(stream).isBehindFault;
  return status;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
  return make(&streamOf(stream).capture, {{}, ++lastId});
}
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return *graph = std::exchange(streamOf(stream).capture, nullptr), cudaSuccess;
}
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* count) {
  return *count = 1, *nodes = graph->nodes[0], cudaSuccess;
}
cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t*, std::size_t,
                                       cudaGraph_t child) {
  return *node = graph->nodes.emplace_back(new CUgraphNode_st{anyOf(faultsOf(child)), graph->nodes.size()}),
         cudaSuccess;
}
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* wanted) {
  return node->faults = faults(wanted->kernelParams), cudaSuccess;
}
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* wanted) {
  return graph->faults[node->index] = faults(wanted->kernelParams), cudaSuccess;
}
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long) {
  return make(executable, {faultsOf(graph)});
}
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo*) {
  return executable->faults = faultsOf(graph), cudaSuccess;
}
cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  return enqueue(stream, anyOf(graph->faults));
}
cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy(graph); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) { return destroy(graph); }

cublasStatus_t cublasCreate(cublasHandle_t* handle) { return make(handle), CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasDestroy(cublasHandle_t handle) { return destroy(handle), CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetPointerMode(cublasHandle_t, cublasPointerMode_t) { return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSscal(cublasHandle_t, int, const float*, float*, int) {
  return enqueue(nullptr, false) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter, readability-non-const-parameter)
