// Usage: blocked-waits WHERE. A kernel waits for the host, which first waits for another stream. Anything that
// the locator asked of the GPU in that wait would be stuck behind the kernel. The program knows nothing of gpucheck.
#include <unistd.h>

#include <cstdio>
#include <string>
#include <thread>

#include "../gpu_time.hpp"

struct Exchange {
  int question;
  int answer;
};

__global__ void awaitHost(volatile Exchange* exchange) {
  for (const long long start = GPU_NANOSECONDS(); exchange->question == 0 && GPU_NANOSECONDS() - start < 5'000'000'000;)
    continue;
  exchange->answer = exchange->question;
}

__global__ void loadedEarly() {}
__global__ void loadedLate() {}

int main(int argc, char** argv) {
  const std::string where = argc == 2 ? argv[1] : "";
  Exchange* exchange = nullptr;
  cudaStream_t idle = nullptr;
  cudaStream_t stream = where == "per-thread" ? cudaStreamPerThread : nullptr;
  if (cudaMallocHost(&exchange, sizeof *exchange) != cudaSuccess) return 1;
  *exchange = {};
  cudaStreamCreateWithFlags(&idle, cudaStreamNonBlocking);
  if (where == "priority") cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1);
  if (where == "blocking") cudaStreamCreate(&stream);
  if (where == "non-blocking" || where == "destroyed" || where == "lazy" || where == "freeing")
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  void* memory = nullptr;
  cudaMalloc(&memory, 1U << 24U);
  loadedEarly<<<1, 1>>>();
  cudaDeviceSynchronize();

  std::thread([&] {
    awaitHost<<<1, 1, 0, stream>>>(exchange);
    if (where == "lazy") loadedLate<<<1, 1, 0, stream>>>();
    loadedEarly<<<1, 1, 0, stream>>>();
    if (where == "destroyed") cudaStreamDestroy(stream);
  }).join();
  std::thread freeing([&] { cudaFree(where == "freeing" ? memory : nullptr); });
  usleep(20'000);
  const cudaError_t first = cudaStreamSynchronize(idle);
  exchange->question = 42;
  freeing.join();
  const cudaError_t second = cudaDeviceSynchronize();
  std::printf("%d %d %d\n", first, second, exchange->answer);
}
