// Usage: neighbours sound MILLISECONDS | neighbours store|assert MILLISECONDS. Its kernels run for that long.
// A sound one repeats a sum until its input ends. The others fault, and print what the host then learns.
#include <poll.h>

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
  for (const long long start = GPU_NANOSECONDS(); GPU_NANOSECONDS() - start < duration; ++rounds)
    counts[threadIdx.x] = counts[threadIdx.x] + 1;
  if (counts[threadIdx.x] != rounds) *isWrong = 1;
}

__global__ void mark(int* isReached) { *isReached = 1; }

__global__ void fault(long long duration, bool asserts, int* data) {
  for (const long long start = GPU_NANOSECONDS(); GPU_NANOSECONDS() - start < duration;) continue;
  assert(!asserts);    // fault: assert
  data[1L << 40] = 1;  // fault: store
}

namespace {

std::atomic<int> hostFunctions{0};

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

/// Neither the kernel nor the host function that come after the fault may run.
void faultBeforeOtherWork(long long duration, bool asserts) {
  int* data = nullptr;
  cudaMalloc(&data, sizeof *data);
  int* isReached = nullptr;
  cudaMallocHost(&isReached, sizeof *isReached);
  mark<<<1, 1>>>(isReached);
  const cudaHostFn_t note = [](void* /*unused*/) { ++hostFunctions; };
  cudaLaunchHostFunc(nullptr, note, nullptr);
  cudaDeviceSynchronize();
  *isReached = hostFunctions = 0;
  fault<<<1, 1>>>(duration, asserts, data);
  if (asserts) mark<<<1, 1>>>(isReached);
  cudaLaunchHostFunc(nullptr, note, nullptr);
  mark<<<1, 1>>>(isReached);
  const cudaError_t status = cudaDeviceSynchronize();
  std::printf("status %d, host functions %d, kernels %d\n", status, hostFunctions.load(), *isReached);
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  if (argc != 3) return 2;
  const std::string way = argv[1];
  const long long duration = std::stoll(argv[2]) * 1'000'000;
  if (way == "sound") return staysSound(duration) ? 0 : 1;
  faultBeforeOtherWork(duration, way == "assert");
  return 3;
}
