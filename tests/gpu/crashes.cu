// Usage: crashes KERNEL ENDING. test_locate.py finds each faulting line by its "fault:" comment.
#include <cublas_v2.h>
#include <cuda.h>
#include <unistd.h>

#include <cassert>
#include <chrono>
#include <cstdio>
#include <gpucheck/gpucheck.hpp>
#include <string>
#include <thread>

#include "../gpu_time.hpp"

#ifdef GPUCHECK_WITH_LOCATE
#include <gpucheck/locate.hpp>
#endif

constexpr long far = 1L << 34;

__global__ void store(float* data, long at) {
  if (blockIdx.x == 37 && threadIdx.x == 5) data[at] = 1;  // fault: store
}

__global__ void load(float* data, long at) {
  const float value = data[blockIdx.x == 2 && threadIdx.x == 9 ? at : 0];  // fault: load
  data[threadIdx.x + 1] = value;
}

// Thousands of blocks take the place of the guilty one, whose other threads stay behind.
__global__ void crowd(float* data, long at) {
  if (blockIdx.x == 5000 && threadIdx.x == 70) data[at] = 1;  // fault: crowd
  if (threadIdx.x % 32 == 0) __nanosleep(2000);
}

__global__ void misalign(char* data) {
  if (threadIdx.x == 3) *reinterpret_cast<double*>(data + 1) = 2;  // fault: misalign
}

__global__ void overrun(float* data, int at) {
  __shared__ float tile[32];
  tile[at] = static_cast<float>(at);  // fault: overrun
  __syncthreads();
  data[1] = tile[1];
}

__global__ void asserts(unsigned limit) {
  assert(threadIdx.x < limit);  // fault: asserts
}

__global__ void traps() {
  __trap();  // fault: traps
}

__device__ __noinline__ float fetch(const volatile float* data, long at) {
  return data[at];  // fault: caller
}
__global__ void caller(float* data, long at) { data[0] = fetch(data, at); }

template <class T>
__device__ __forceinline__ void put(T* data, long at) {
  data[at] = 1;  // fault: generic
}
template <class T, int Stride>
__global__ void generic(T* data, long at) {
  put(data, at * Stride);  // inlined: generic
}

static __device__ __forceinline__ void count(float* bin) { atomicAdd(bin, 1); }  // fault: tally
__global__ void tally(float* data, long at) { count(data + at); }

__global__ void bounded(unsigned limit) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  GPUCHECK_ASSERT(index < limit, "index %u is past %u", index, limit);  // fault: bounded
}

__host__ __device__ void checkAnywhere(cudaError_t status) { GPUCHECK(status); }
__global__ void checks(cudaError_t status) { checkAnywhere(status); }

__global__ void healthy(long long duration) {
  GPUCHECK_ASSERT(duration >= 0);
  GPUCHECK_ASSERT(blockDim.x == 1, "100% single-threaded");
  REPEAT_FOR(duration) __threadfence();
}

namespace {

void storeInGraph(float* data) {
  auto* const stream =
      gpucheck::resultOf<cudaStream_t>([](auto* out) { return cudaStreamCreateWithFlags(out, cudaStreamNonBlocking); });
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  GPUCHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  healthy<<<1, 1, 0, stream>>>(0);
  store<<<64, 128, 0, stream>>>(data, far);
  GPUCHECK(cudaStreamEndCapture(stream, &graph));
  GPUCHECK(cudaGraphInstantiate(&executable, graph, 0));
  GPUCHECK(cudaGraphLaunch(executable, stream));
}

/// Checked waits on this thread must not break a capture on another, nor wait for its long kernel.
void waitBesideOtherWork() {
  const auto create = [](auto* out) { return cudaStreamCreateWithFlags(out, cudaStreamNonBlocking); };
  auto* const busy = gpucheck::resultOf<cudaStream_t>(create);
  auto* const idle = gpucheck::resultOf<cudaStream_t>(create);
  auto* const captured = gpucheck::resultOf<cudaStream_t>(create);
  GPUCHECK_LAUNCH(healthy<<<1, 1, 0, busy>>>(500'000'000));
  GPUCHECK(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal));
  std::thread([&] {
    usleep(5000);
    gpucheck::nothingIfOk(cudaSetDevice(0));
  }).join();
  cudaGraph_t graph = nullptr;
  GPUCHECK(cudaStreamEndCapture(captured, &graph));
  usleep(5000);
  GPUCHECK(cudaStreamSynchronize(idle));
  GPUCHECK_ASSERT(cudaStreamQuery(busy) == cudaErrorNotReady);
}

void launch(const std::string& kernel) {
  float* data = nullptr;
  GPUCHECK(cudaMalloc(&data, 1U << 20U));
  GPUCHECK(cudaDeviceSynchronize());
  if (kernel == "store") store<<<64, 128>>>(data, far);
  if (kernel == "load") load<<<4, 64>>>(data, far);
  if (kernel == "crowd") crowd<<<200000, 128>>>(data, far);
  if (kernel == "misalign") misalign<<<1, 32>>>(reinterpret_cast<char*>(data));
  if (kernel == "overrun") overrun<<<1, 32>>>(data, 1 << 20);
  if (kernel == "asserts") asserts<<<1, 32>>>(31);
  if (kernel == "traps") traps<<<1, 32>>>();
  if (kernel == "caller") caller<<<1, 1>>>(data, far);
  if (kernel == "generic") generic<float, 2><<<1, 1>>>(data, far);
  if (kernel == "tally") tally<<<1, 1>>>(data, far);
  if (kernel == "bounded") bounded<<<8, 256>>>(1000);
  if (kernel == "check-holds") checks<<<1, 1>>>(cudaSuccess);
  if (kernel == "check-fails") checks<<<1, 1>>>(cudaErrorInvalidValue);
  if (kernel == "healthy") healthy<<<1, 1>>>(0);
  if (kernel == "beside") waitBesideOtherWork();
  if (kernel == "graph") storeInGraph(data);
  if (kernel == "cublas") {
    auto* const blas = gpucheck::resultOf<cublasHandle_t>(cublasCreate);
    const float one = 1;
    cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 64, 64, 64, &one, data + far, 64, data, 64, &one, data, 64);
  }
}

void printUncheckedDelay() {
  const cudaError_t first = cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  std::chrono::duration<double, std::milli> late{};
  while (cudaDeviceSynchronize() == cudaSuccess && late.count() < 2000) late = std::chrono::steady_clock::now() - start;
  std::printf("first %d, late %.0f ms\n", first, late.count());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  const std::string ending = argv[2];
#ifdef GPUCHECK_WITH_LOCATE
  if (ending == "after-init") GPUCHECK(cuInit(0));
  if (ending == "too-late") GPUCHECK(cudaFree(nullptr));
  if (ending == "by-call" || ending == "after-init" || ending == "too-late") gpucheck::locateFaults();
#endif
  launch(argv[1]);
  if (ending == "return") return 0;
  if (ending == "unchecked") {
    printUncheckedDelay();
    return 0;
  }
  if (ending == "reset") GPUCHECK(cudaDeviceReset());
  GPUCHECK(cudaDeviceSynchronize());
  std::puts("no fault seen");
  return 0;
} catch (const gpucheck::Exception& exception) {
  gpucheck::printReport(exception.error());
  return 3;
}
