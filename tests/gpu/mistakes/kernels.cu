// Launches that are refused, and kernels that fault.
#include <cublas_v2.h>
#include <cuda.h>
#include <dlfcn.h>
#include <sys/mman.h>

#include <array>

#include "mistake.hpp"

struct Layer {
  int count;
  const float* bias;
};

__global__ void addBias(float* data, const float* bias, long stride) {
  data[threadIdx.x] += bias[threadIdx.x * stride];  // fault: addBias
}
__global__ void applyLayer(float* data, Layer layer) { data[0] = layer.bias[layer.count]; }
__global__ void clear(float* data) { data[threadIdx.x] = 0; }

__global__ void copyRow(float* out, const char* table, int row, int width) {
  const int start = row * width;
  out[0] = table[start];
}

__device__ __noinline__ float descend(const float* nodes, int depth) {
  volatile float operands[16];
  for (int i = 0; i < 16; ++i) operands[i] = nodes[i];
  return depth == 0 ? operands[0] : descend(nodes, depth - 1) * operands[depth % 16] + 1;
}
__global__ void evaluate(float* nodes, int depth) { nodes[threadIdx.x] = descend(nodes, depth); }

namespace {

std::vector<float> hostBias(256);

/// The guilty launch lies between two sound ones.
void step(float* data, const float* bias, long stride = 1) {
  clear<<<1, 256>>>(data);
  addBias<<<1, 256>>>(data, bias, stride);  // launch: addBias
  clear<<<2, 128>>>(data);
  GPUCHECK(cudaDeviceSynchronize());
}

}  // namespace

// sonots/cumo#88
MISTAKE(hostPointer) { step(onDevice<float>(256), hostBias.data()); }
MISTAKE(nullPointer) { step(onDevice<float>(256), nullptr); }
MISTAKE(wrongStride) { step(onDevice<float>(256), onDevice<float>(256), 1L << 28); }

// It ends in no check, so only the locator reports it.
static const bool isListed = enlist("neverWaitedFor", [] {
  float* managed = nullptr;
  GPUCHECK(cudaMallocManaged(&managed, 1024));
  addBias<<<1, 256>>>(managed, hostBias.data(), 1);  // launch: last
});

MISTAKE(freedPointer) {
  auto* data = onDevice<float>(256);
  auto* bias = onDevice<float>(16U << 20U);
  GPUCHECK(cudaFree(bias));  // bias freed
  step(data, bias);
}

MISTAKE(freedAndMappedByTheHost) {
  auto* data = onDevice<float>(256);
  auto* bias = onDevice<float>(64U << 20U);
  GPUCHECK(cudaFree(bias));  // given to the host
  GPUCHECK_ASSERT(mmap(bias, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == bias);
  step(data, bias);
}

MISTAKE(hostMapsWhatASoundLaunchUsed) {
  auto* data = onDevice<float>(256);
  auto* scratch = onDevice<float>(64U << 20U);
  clear<<<1, 256>>>(scratch);
  GPUCHECK(cudaFree(scratch));
  GPUCHECK_ASSERT(mmap(scratch, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == scratch);
  step(data, nullptr);
}

MISTAKE(resetBeforeTheCheck) {
  addBias<<<1, 256>>>(onDevice<float>(256), hostBias.data(), 1);  // launch: then checked
  const cudaError_t status = cudaDeviceSynchronize();
  cudaDeviceReset();
  GPUCHECK(status);
}

MISTAKE(resetInPlaceOfAWait) {
  addBias<<<1, 256>>>(onDevice<float>(256), hostBias.data(), 1);  // launch: then reset
  GPUCHECK(cudaDeviceReset());
  onDevice<float>(1);
}

MISTAKE(untracedLaunchBesideALibraryCall) {
  auto* data = onDevice<float>(256);
  const float* bias = nullptr;
  long stride = 1;
  const float two = 2;
  std::array<void*, 3> arguments{static_cast<void*>(&data), static_cast<void*>(&bias), &stride};
  CUfunction kernel = nullptr;
  GPUCHECK(cudaGetFuncBySymbol(&kernel, reinterpret_cast<const void*>(addBias)));
  GPUCHECK(cublasSscal(gpucheck::resultOf<cublasHandle_t>(cublasCreate), 256, &two, data, 1));
  const auto launch = reinterpret_cast<decltype(&cuLaunchKernel)>(dlsym(RTLD_NEXT, "cuLaunchKernel"));
  GPUCHECK(launch(kernel, 7, 1, 1, 32, 1, 1, 0, nullptr, arguments.data(), nullptr));
  GPUCHECK(cudaDeviceSynchronize());
}

MISTAKE(nullPointerInAGraphOfNodes) {
  auto* data = onDevice<float>(256);
  const float* bias = nullptr;
  long stride = 1;
  std::array<void*, 3> arguments{static_cast<void*>(&data), static_cast<void*>(&bias), &stride};
  const cudaKernelNodeParams parameters{reinterpret_cast<void*>(addBias), 9, 32, 0, arguments.data(), nullptr};
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaGraphExec_t executable = nullptr;
  GPUCHECK(cudaGraphCreate(&graph, 0));
  GPUCHECK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  GPUCHECK(cudaGraphInstantiate(&executable, graph, 0));
  GPUCHECK(cudaGraphLaunch(executable, nullptr));  // launch: nodes
  GPUCHECK(cudaDeviceSynchronize());
}

MISTAKE(streamOfAnotherContext) {
  auto* data = onDevice<float>(256);
  clear<<<1, 256>>>(data);
  CUcontext other = nullptr;
#if CUDA_VERSION >= 13000
  GPUCHECK(cuCtxCreate(&other, nullptr, 0, 0));
#else
  GPUCHECK(cuCtxCreate(&other, 0, 0));
#endif
  auto* const stream = gpucheck::resultOf<cudaStream_t>(cudaStreamCreate);
  addBias<<<1, 256, 0, stream>>>(onDevice<float>(256), nullptr, 1);  // launch: other context
  GPUCHECK(cuCtxPopCurrent(&other));
  GPUCHECK(cuStreamSynchronize(stream));
}

MISTAKE(hostPointerInAStruct) {
  GPUCHECK_LAUNCH(applyLayer<<<1, 1>>>(onDevice<float>(1), {3, hostBias.data()}));
  GPUCHECK(cudaDeviceSynchronize());
}

MISTAKE(hostPointerThroughTheLaunchFunction) {
  cudaLaunchConfig_t configuration{};
  configuration.gridDim = 3;
  configuration.blockDim = 32;
  GPUCHECK(cudaLaunchKernelEx(&configuration, addBias, onDevice<float>(256), hostBias.data(), 1L));  // launch: Ex
  GPUCHECK(cudaDeviceSynchronize());
}

MISTAKE(hostPointerThroughTheDriver) {
  auto* data = onDevice<float>(256);
  const float* bias = hostBias.data();
  long stride = 1;
  std::array<void*, 3> arguments{static_cast<void*>(&data), static_cast<void*>(&bias), &stride};
  CUfunction kernel = nullptr;
  GPUCHECK(cudaGetFuncBySymbol(&kernel, reinterpret_cast<const void*>(addBias)));
  GPUCHECK(cuLaunchKernel(kernel, 5, 1, 1, 32, 1, 1, 0, nullptr, arguments.data(), nullptr));
  GPUCHECK(cuCtxSynchronize());
}

MISTAKE(freedUnderAGraph) {
  auto* data = onDevice<float>(256);
  auto* bias = onDevice<float>(16U << 20U);
  auto* const stream = gpucheck::resultOf<cudaStream_t>(cudaStreamCreate);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  GPUCHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  clear<<<1, 256, 0, stream>>>(data);
  addBias<<<1, 256, 0, stream>>>(data, bias, 1);  // launch: captured
  GPUCHECK(cudaStreamEndCapture(stream, &graph));
  GPUCHECK(cudaGraphInstantiate(&executable, graph, 0));
  GPUCHECK(cudaFree(bias));
  GPUCHECK(cudaGraphLaunch(executable, stream));  // launch: graph
  GPUCHECK(cudaStreamSynchronize(stream));
}

// microsoft/onnxruntime#28107
MISTAKE(indexOverflows) {
  constexpr int rows = 300000;
  constexpr int width = 8192;
  auto* table = onDevice<char>(std::size_t{rows} * width);
  GPUCHECK_LAUNCH(copyRow<<<1, 1>>>(onDevice<float>(1), table, rows - 1, width));
  GPUCHECK(cudaDeviceSynchronize());
}

// BLAST-WarpX/warpx#1153
MISTAKE(deepRecursion) {
  GPUCHECK_LAUNCH(evaluate<<<1, 32>>>(onDevice<float>(256), 200));
  GPUCHECK(cudaDeviceSynchronize());
}

// GridTools/gridtools#1390
MISTAKE(tilesTooLarge) { GPUCHECK(cudaFuncSetAttribute(clear, cudaFuncAttributeMaxDynamicSharedMemorySize, 400'000)); }

// cupy/cupy#2118
MISTAKE(sharedMemoryNotAskedFor) {
  clear<<<1, 32, 60'000>>>(onDevice<float>(32));  // launch: refused
  GPUCHECK(cudaGetLastError());
}
