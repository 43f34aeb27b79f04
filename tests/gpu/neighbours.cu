// Usage: neighbours sound|store|assert MILLISECONDS [callback]. Its kernels run for that long.
// A sound one repeats a sum until its input ends. The others fault, and print what the host then learns.
#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "../gpu_time.hpp"

constexpr unsigned blockSize = 256;

/// It keeps one count in a register and one in shared memory, so both must survive each preemption.
__global__ void count(long long duration, int* isWrong) {
  __shared__ volatile unsigned counts[blockSize];
  unsigned rounds = counts[threadIdx.x] = 0;
  REPEAT_FOR(duration) {
    counts[threadIdx.x] = counts[threadIdx.x] + 1;
    ++rounds;
  }
  if (counts[threadIdx.x] != rounds) *isWrong = 1;
}

__global__ void mark(int* isReached) { *isReached = 1; }

__global__ void fault(long long duration, bool asserts, int* data) {
  REPEAT_FOR(duration) continue;
  assert(!asserts);    // fault: assert
  data[1L << 40] = 1;  // fault: store
}

namespace {

std::atomic<int> hostFunctions{0};
std::atomic<int> callbackStatus{-1};

void queueHostFunction() {
  cudaLaunchHostFunc(nullptr, [](void* /*unused*/) { ++hostFunctions; }, nullptr);
}

void queueCallback() {
  const cudaStreamCallback_t note = [](cudaStream_t, cudaError_t status, void*) { callbackStatus = status; };
  if (const cudaError_t refusal = cudaStreamAddCallback(nullptr, note, nullptr, 0)) callbackStatus = refusal;
}

bool staysSound(long long duration) {
  int* isWrong = nullptr;
  if (cudaMallocHost(&isWrong, sizeof *isWrong) != cudaSuccess) return false;
  *isWrong = 0;
  std::puts("ready");
  std::fflush(stdout);
  for (pollfd input{0, POLLIN, 0}; poll(&input, 1, 0) == 0;) {
    count<<<256, blockSize>>>(duration, isWrong);
    if (cudaDeviceSynchronize() != cudaSuccess || *isWrong != 0) return false;
  }
  return true;
}

/// Neither the kernel nor the host function that come after the fault may run, and the callback must get the fault.
void faultBeforeOtherWork(long long duration, bool asserts, bool isCallbackFirst) {
  int* data = nullptr;
  cudaMalloc(&data, sizeof *data);
  int* isReached = nullptr;
  cudaMallocHost(&isReached, sizeof *isReached);
  mark<<<1, 1>>>(isReached);
  queueHostFunction();
  cudaDeviceSynchronize();
  *isReached = hostFunctions = 0;
  fault<<<1, 1>>>(duration, asserts, data);
  if (asserts) mark<<<1, 1>>>(isReached);
  if (isCallbackFirst) queueCallback();
  queueHostFunction();
  if (!isCallbackFirst) queueCallback();
  mark<<<1, 1>>>(isReached);
  const cudaError_t status = cudaDeviceSynchronize();
  for (int waited = 0; callbackStatus < 0 && waited < 5000; ++waited) usleep(1000);
  std::printf("status %d, callback %d, host functions %d, kernels %d\n", status, callbackStatus.load(),
              hostFunctions.load(), *isReached);
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  if (argc < 3) return 2;
  const std::string way = argv[1];
  const long long duration = std::stoll(argv[2]) * 1'000'000;
  if (way == "sound") return staysSound(duration) ? 0 : 1;
  faultBeforeOtherWork(duration, way == "assert", argc > 3);
  return 3;
}
