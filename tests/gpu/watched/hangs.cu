// Mistakes that hang, each from the public report that is named above it, and programs that only seem to.
// Every kernel and every wait gives up by itself within seconds.
#include <chrono>
#include <cstdio>
#include <mutex>
#include <thread>

#include "../../gpu_time.hpp"
#include "../mistakes/mistake.hpp"

namespace {

using namespace std::chrono_literals;

constexpr long long patience = 3'200'000'000;  // in nanoseconds

/// The test sends its signal a moment after this.
void announce() {
  std::puts("stuck");
  std::fflush(stdout);
}

int* zeroOnDevice() { return onDevice(std::vector<int>(1)); }

}  // namespace

__global__ void awaitFlag(const volatile int* flag, long long duration) {
  for (const long long start = GPU_NANOSECONDS(); *flag == 0 && GPU_NANOSECONDS() - start < duration;) {
  }
}

__global__ void raiseFlag(int* flag) { *flag = 1; }

// raymondyfei/lbfgsb-gpu#12
__global__ void meetAtBarrier(int* arrived, int columns) {
  const long long start = GPU_NANOSECONDS();
  if (threadIdx.x < columns) {
    while (atomicAdd(arrived, 0) == 0 && GPU_NANOSECONDS() - start < patience) __nanosleep(1000);  // spin
  }
  __syncthreads();  // barrier
  arrived[0] = 1;
}
MISTAKE(barrierInBranch) {
  GPUCHECK_LAUNCH(meetAtBarrier<<<1, 64>>>(zeroOnDevice(), 5));
  announce();
  GPUCHECK(cudaDeviceSynchronize());
}

// NVIDIA/cub#369
__global__ void meetInGrid(unsigned* arrived) {
  const long long start = GPU_NANOSECONDS();
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x && GPU_NANOSECONDS() - start < patience) __nanosleep(1000);
    atomicOr(arrived, 1U << 30U);  // once one block has given up, all do
  }
  __syncthreads();
}
MISTAKE(gridLargerThanGpu) {
  GPUCHECK_LAUNCH(meetInGrid<<<4096, 1024>>>(onDevice(std::vector<unsigned>(1))));
  announce();
  GPUCHECK(cudaStreamSynchronize(nullptr));
}

// MFlowCode/MFC#1646
__global__ void newton(float* root) {
  for (const long long start = GPU_NANOSECONDS();
       !(fabsf(*root * *root + 1) < 1e-6F) && GPU_NANOSECONDS() - start < patience;)
    *root -= (*root * *root + 1) / (2 * *root);
}
MISTAKE(solverNeverConverges) {
  float* root = onDevice(std::vector<float>{0.3F});
  GPUCHECK_LAUNCH(newton<<<1, 1>>>(root));
  announce();
  float found = 0;
  GPUCHECK(cudaMemcpy(&found, root, sizeof found, cudaMemcpyDeviceToHost));
}

// NVIDIA/nccl#750, under CUDA_LAUNCH_BLOCKING=1
MISTAKE(hostHasYetToAnswer) {
  int* flag = zeroOnDevice();
  announce();
  awaitFlag<<<1, 1>>>(flag, patience);  // blocked launch
}

// meta-pytorch/torchcomms#2334
MISTAKE(lazyLoadBehindKernel) {
  int* flag = zeroOnDevice();
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) GPUCHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  GPUCHECK_LAUNCH(awaitFlag<<<1, 1, 0, streams[0]>>>(flag, patience));
  announce();
  GPUCHECK_LAUNCH(raiseFlag<<<1, 1, 0, streams[1]>>>(flag));
  GPUCHECK(cudaDeviceSynchronize());
}

// pytorch/pytorch#880
MISTAKE(freeBehindKernel) {
  auto* spare = onDevice<float>(1 << 20);
  cudaStream_t stream = nullptr;
  GPUCHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  GPUCHECK_LAUNCH(raiseFlag<<<1, 1>>>(zeroOnDevice()));
  GPUCHECK_LAUNCH(awaitFlag<<<1, 1, 0, stream>>>(zeroOnDevice(), patience));
  std::thread([stream] { cudaStreamSynchronize(stream); }).detach();
  announce();
  GPUCHECK(cudaFree(spare));
}

// microsoft/mscclpp#516
MISTAKE(queueIsFull) {
  int* flag = zeroOnDevice();
  GPUCHECK_LAUNCH(awaitFlag<<<1, 1>>>(flag, patience));
  announce();
  for (int i = 0; i < 100'000; ++i) GPUCHECK_LAUNCH(awaitFlag<<<1, 1>>>(flag, 0));
}

// chainer/chainer#2090
static std::timed_mutex books;
void settleBooks(void* /*unused*/) {
  if (books.try_lock_for(4s)) books.unlock();
}
MISTAKE(callbackNeedsTheLock) {
  auto* old = onDevice<float>(1 << 20);
  const std::lock_guard<std::timed_mutex> held(books);
  GPUCHECK(cudaLaunchHostFunc(nullptr, settleBooks, nullptr));
  announce();
  GPUCHECK(cudaFree(old));
}

static void poll(cudaEvent_t event) {
  announce();
  const auto end = std::chrono::steady_clock::now() + 4s;
  while (cudaEventQuery(event) != cudaSuccess && std::chrono::steady_clock::now() < end) std::this_thread::yield();
}

// charmplusplus/charm#3938
MISTAKE(pollIgnoresFault) {
  cudaEvent_t done = nullptr;
  GPUCHECK(cudaEventCreate(&done));
  raiseFlag<<<1, 1>>>(zeroOnDevice() + (1LL << 36));
  cudaEventRecord(done);
  poll(done);
}

// ---- The rest are no reports' mistakes.
MISTAKE(pollForStuckKernel) {
  cudaEvent_t done = nullptr;
  GPUCHECK(cudaEventCreate(&done));
  GPUCHECK_LAUNCH(awaitFlag<<<1, 1>>>(zeroOnDevice(), patience));
  GPUCHECK(cudaEventRecord(done));
  poll(done);
}

MISTAKE(sleepAfterFault) {
  raiseFlag<<<1, 1>>>(nullptr);
  announce();
  std::this_thread::sleep_for(4s);
}

MISTAKE(sleepAfterWork) {
  GPUCHECK_LAUNCH(raiseFlag<<<1, 1>>>(zeroOnDevice()));
  announce();
  std::this_thread::sleep_for(4s);
}

/// One thread's capture is open for all of the time that another waits for a long kernel.
MISTAKE(captureBesideLongKernel) {
  int* flag = zeroOnDevice();
  int* result = zeroOnDevice();
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) GPUCHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  GPUCHECK_LAUNCH(raiseFlag<<<1, 1>>>(zeroOnDevice()));
  GPUCHECK_LAUNCH(awaitFlag<<<1, 1, 0, streams[0]>>>(flag, patience / 2));
  GPUCHECK(cudaStreamBeginCapture(streams[1], cudaStreamCaptureModeThreadLocal));
  GPUCHECK_LAUNCH(raiseFlag<<<1, 1, 0, streams[1]>>>(result));
  std::thread([&] { GPUCHECK_ABORT(cudaStreamSynchronize(streams[0])); }).join();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  GPUCHECK(cudaStreamEndCapture(streams[1], &graph));
  GPUCHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  GPUCHECK(cudaGraphLaunch(executable, nullptr));
  int value = 0;
  GPUCHECK(cudaMemcpy(&value, result, sizeof value, cudaMemcpyDeviceToHost));
  std::printf("result %d\n", value);
}
