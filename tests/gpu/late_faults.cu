// Usage: late-faults WAY. Runs sound steps and then one whose kernel faults, and says whether its result was believed.
#include <cublas_v2.h>
#include <cuda.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <gpucheck/gpucheck.hpp>
#include <string>
#include <thread>
#include <vector>

#include "../gpu_time.hpp"

__global__ void answer(float* out, long at) {
  out[at] = 42;  // fault: answer
}

__global__ void misalign(char* bytes) {
  *reinterpret_cast<int*>(bytes + 1) = 42;  // fault: misalign
}

__global__ void paint(cudaSurfaceObject_t surface, int at) { surf1Dwrite(1, surface, at); }

__global__ void prefetch(const float* data) { asm volatile("prefetch.global.L2 [%0];" : : "l"(data)); }

__global__ void spin(long long duration) { REPEAT_FOR(duration) __threadfence(); }

namespace {

constexpr long far = 1L << 40;

cudaStream_t newStream() {
  return gpucheck::resultOf<cudaStream_t>(
      [](auto* out) { return cudaStreamCreateWithFlags(out, cudaStreamNonBlocking); });
}

cudaSurfaceObject_t newSurface() {
  cudaResourceDesc resource{};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  GPUCHECK(cudaMallocArray(&resource.res.array.array, &format, 64, 0, cudaArraySurfaceLoadStore));
  return gpucheck::resultOf<cudaSurfaceObject_t>([&](auto* out) { return cudaCreateSurfaceObject(out, &resource); });
}

cudaError_t waitFor(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

struct Job {
  explicit Job(std::string name) : way(std::move(name)) {
    GPUCHECK(cudaMalloc(&data, 64));
    GPUCHECK(cudaMallocHost(&result, 64));
    GPUCHECK(cudaEventCreate(&event));
    if (way == "sdot") GPUCHECK(cublasCreate(&blas));
    if (way == "surface") surface = newSurface();
    if (way != "sdot" && way != "copy") stream = newStream();
  }

  /// Returns false if a wait of its own kind has told of a failure. A check throws instead.
  [[nodiscard]] bool step(long at) const {
    GPUCHECK(cudaMemsetAsync(data, 0, 64, stream));
    if (way == "surface") {
      answer<<<1, 1, 0, stream>>>(data, 0);
      paint<<<1, 1, 0, stream>>>(surface, at == 0 ? 0 : 1 << 20);
    } else if (way == "misaligned" && at != 0) {
      misalign<<<1, 1, 0, stream>>>(reinterpret_cast<char*>(data));
    } else {
      answer<<<1, 1, 0, stream>>>(data, at);
    }
    if (way == "blocking" && at != 0) return cudaGetLastError() == cudaSuccess;
    if (way == "copy") return cudaMemcpy(result, data, 4, cudaMemcpyDeviceToHost) == cudaSuccess;
    if (way == "sdot") return cublasSdot(blas, 1, data, 1, data, 1, result) == CUBLAS_STATUS_SUCCESS;
    GPUCHECK(cudaMemcpyAsync(result, data, 4, cudaMemcpyDeviceToHost, stream));
    if (way == "unchecked") {
      cudaStreamSynchronize(stream);
      return cudaGetLastError() == cudaSuccess;
    }
    if (way == "variable") {
      const cudaError_t status = cudaDeviceSynchronize();
      GPUCHECK(status);
    } else if (way == "polling") {
      while (GPUCHECK(gpucheck::tolerate(cudaStreamQuery(stream), cudaErrorNotReady)) != cudaSuccess) continue;
    } else if (way == "event") {
      GPUCHECK(cudaEventRecord(event, stream));
      GPUCHECK(cudaEventSynchronize(event));
    } else {
      GPUCHECK(waitFor(stream));
    }
    return true;
  }

  std::string way;
  float* data = nullptr;
  float* result = nullptr;
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  cublasHandle_t blas = nullptr;
  cudaSurfaceObject_t surface = 0;
};

int believeOrNot(const std::string& way) {
  const Job job(way);
  for (int i = 0; i < 20; ++i) GPUCHECK_ASSERT(job.step(0) && *job.result >= 42);
  for (int i = 0; way == "busy" && i < 32; ++i) {
    auto* const other = newStream();
    for (int k = 0; k < 2; ++k) spin<<<1, 1, 0, other>>>(8'500'000);
  }
  if (way == "together") {
    std::fputs("ready\n", stdout);
    std::fflush(stdout);
    std::getchar();
  }
  bool isBelieved = false;
  try {
    isBelieved = job.step(far);
  } catch (const gpucheck::ContextLost& lost) {
    gpucheck::printReport(lost.error());
  }
  std::puts(isBelieved ? "believed" : "noticed");  // into a pipe, so it stays in the buffer until the exit
  return 3;
}

/// Prints what the first wait gives, what the next context does, and what the wait for its fault gives.
void faultAgainAfterReset() {
  answer<<<1, 1>>>(nullptr, far);
  const cudaError_t first = cudaDeviceSynchronize();
  GPUCHECK_WARN(first);
  cudaDeviceReset();
  char* bytes = nullptr;
  cudaError_t made = cudaMalloc(&bytes, 64);
  for (int attempt = 0; made != cudaSuccess && attempt < 20; ++attempt) {
    usleep(100'000);
    cudaDeviceReset();
    made = cudaMalloc(&bytes, 64);
  }
  std::printf("%d %d", first, made);
  if (made != cudaSuccess) return;
  GPUCHECK(cudaDeviceSynchronize());
  misalign<<<1, 1>>>(bytes);
  const cudaError_t second = cudaDeviceSynchronize();
  GPUCHECK_WARN(second);
  std::printf(" %d", second);
}

void faultInWorker(const std::string& ending) {
  if (fork() == 0) {
    answer<<<1, 1>>>(nullptr, far);
    if (ending == "worker-killed") cudaDeviceSynchronize();
    if (ending != "worker") std::raise(ending == "worker-killed" ? SIGKILL : SIGTERM);
    _exit(0);
  }
  wait(nullptr);
}

void faultAmongThreads() {
  std::vector<std::thread> workers(8);
  for (std::thread& worker : workers) {
    worker = std::thread([isGuilty = &worker == workers.data()] {
      const Job job("wrapper");
      for (int i = 0; job.step(isGuilty && i == 200 ? far : 0);) ++i;
    });
  }
  for (std::thread& worker : workers) worker.join();
}

void releaseBesideOtherWork() {
  const auto retainAndRelease = [] {
    CUcontext context = nullptr;
    GPUCHECK(cuDevicePrimaryCtxRetain(&context, 0));
    GPUCHECK(cuDevicePrimaryCtxRelease(0));
  };
  auto* const busy = newStream();
  auto* const captured = newStream();
  cudaGraph_t graph = nullptr;
  spin<<<1, 1, 0, busy>>>(500'000'000);
  GPUCHECK(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal));
  retainAndRelease();
  std::thread(retainAndRelease).join();
  GPUCHECK(cudaStreamEndCapture(captured, &graph));
  GPUCHECK_ASSERT(cudaStreamQuery(busy) == cudaErrorNotReady);
}

/// With a surface, so that the locator asks the SMs while a kernel runs and may be preempted.
void takeHarmlessPageFaults() {
  const Job job("surface");
  auto* const busy = newStream();
  float* managed = nullptr;
  GPUCHECK(cudaMallocManaged(&managed, sizeof *managed));
  for (int i = 0; i < 10; ++i) {
    *managed = 0;
    spin<<<1, 1, 0, busy>>>(5'000'000);
    prefetch<<<1, 1, 0, job.stream>>>(job.data + far);
    answer<<<1, 1, 0, job.stream>>>(managed, 0);
    GPUCHECK_ASSERT(job.step(0) && *managed == 42);
  }
}

}  // namespace

extern "C" int play(const char* name) {
  const std::string way = name;
  if (way == "uncaught") {
    faultAmongThreads();
  } else if (way == "release") {
    releaseBesideOtherWork();
  } else if (way == "harmless") {
    takeHarmlessPageFaults();
  } else if (way == "again") {
    faultAgainAfterReset();
  } else if (way.rfind("worker", 0) == 0) {
    faultInWorker(way);
  } else if (way == "chdir") {
    GPUCHECK(cudaFree(nullptr));
    return chdir("/") == 0 ? believeOrNot("wrapper") : 1;
  } else if (way == "cleaned") {
    GPUCHECK(cudaFree(nullptr));
    for (const auto& entry : std::filesystem::directory_iterator("tmp")) std::filesystem::remove_all(entry);
    GPUCHECK(cudaDeviceReset());
    return Job("wrapper").step(0) ? 0 : 1;
  } else if (way == "healthy") {
    return Job("wrapper").step(0) ? 0 : 1;
  } else {
    return believeOrNot(way);
  }
  return 0;
}

int main(int argc, char** argv) { return argc == 2 ? play(argv[1]) : 2; }  // NOLINT(bugprone-exception-escape)
