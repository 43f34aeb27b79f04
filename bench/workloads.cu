// Usage: workloads time ROUNDS | shared ROUNDS | neighbour | window device|stream|unchecked | full. Prints one JSON
// object, for locate.py.
#include <cublas_v2.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <gpucheck/gpucheck.hpp>
#include <string>
#include <thread>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;

double microsecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

__global__ void empty() {}

__global__ void fill(float* data) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] = static_cast<float>(i * 2654435761U % 1000) / 1000;
}

__global__ void axpy(const float* x, float* y) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] += 0.5F * x[i];
}

/// Unsigned, since another process's fault sets the clock back.
__device__ unsigned long long cyclesSince(long long start) { return clock64() - start; }

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); cyclesSince(start) < cycles;) continue;
}

__global__ void store(float* data, long at) { data[at] = 1; }

__global__ void faultOnFullGpu(float* data, long at) {
  const long long cycles = blockIdx.x == 7 ? 20'000'000 : 2'000'000'000;
  for (const long long start = clock64(); cyclesSince(start) < cycles;) __threadfence();
  data[0] = data[at];
}

/// Microseconds per step, as the median of `rounds` batches.
template <class Step>
double timeOf(int rounds, int steps, Step step) {
  std::vector<double> times;
  for (int round = 0; round <= rounds; ++round) {
    const auto start = Clock::now();
    for (int i = 0; i < steps; ++i) step();
    GPUCHECK(cudaDeviceSynchronize());
    if (round > 0) times.push_back(microsecondsSince(start) / steps);
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

constexpr long long millisecond = 2'000'000;  // in cycles, roughly

void queueTwo(cudaStream_t stream, long long cycles) {
  for (int i = 0; i < 2; ++i) GPUCHECK_LAUNCH(spin<<<1, 1, 0, stream>>>(cycles));
}

cudaStream_t newStream() {
  return gpucheck::resultOf<cudaStream_t>(
      [](auto* out) { return cudaStreamCreateWithFlags(out, cudaStreamNonBlocking); });
}

void timeSingleWaits(int rounds, int tinySteps, const char* label = "") {
  auto* const stream = newStream();
  const double tiny = timeOf(rounds, tinySteps, [&] {
    GPUCHECK_LAUNCH(empty<<<1, 1, 0, stream>>>());
    GPUCHECK(cudaStreamSynchronize(stream));
  });
  const double slow = timeOf(rounds, 5, [&] {
    GPUCHECK_LAUNCH(spin<<<1, 1, 0, stream>>>(2 * millisecond));
    GPUCHECK(cudaDeviceSynchronize());
  });
  std::printf(R"("%slaunch and stream wait, µs": %f, "%s2 ms kernel and device wait, µs": %f)", label, tiny, label,
              slow);
}

void timeManyStreams(int rounds) {
  std::vector<cudaStream_t> streams(32);
  std::generate(streams.begin(), streams.end(), newStream);
  const double together = timeOf(rounds, 2, [&] {
    for (auto* stream : streams) queueTwo(stream, millisecond);
    for (auto* stream : streams) GPUCHECK(cudaStreamSynchronize(stream));
  });
  const double pipeline = timeOf(rounds, 96, [&, next = std::size_t{0}]() mutable {
    auto* const oldest = streams[next++ % 16];
    GPUCHECK(cudaStreamSynchronize(oldest));
    queueTwo(oldest, millisecond);
  });
  const auto onThreads = [&](int steps, long long cycles) {
    const auto work = [=](cudaStream_t stream) {
      for (int i = 0; i < steps; ++i) queueTwo(stream, cycles), GPUCHECK(cudaStreamSynchronize(stream));
    };
    const auto round = [&] {
      std::vector<std::thread> threads(12);
      for (std::size_t i = 0; i < threads.size(); ++i) threads[i] = std::thread(work, streams[i]);
      for (std::thread& thread : threads) thread.join();
    };
    return timeOf(rounds, 1, round) / steps;
  };
  std::printf(R"("32 streams, µs": %f, "pipeline of 16 streams, µs": %f, )", together, pipeline);
  std::printf(R"("12 threads, tiny kernels, µs": %f, )", onThreads(200, 1));
  std::printf(R"("12 threads, 0.5 ms kernels, µs": %f, )", onThreads(15, millisecond / 2));
}

void timeHostFunction(int rounds) {
  auto* const stream = newStream();
  const cudaHostFn_t nothing = [](void* /*unused*/) {};
  const double time = timeOf(rounds, 100, [&] {
    GPUCHECK_LAUNCH(empty<<<1, 1, 0, stream>>>());
    GPUCHECK(cudaLaunchHostFunc(stream, nothing, nullptr));
    GPUCHECK(cudaStreamSynchronize(stream));
  });
  std::printf(R"("launch, host function and stream wait, µs": %f, )", time);
}

/// Last, since the locator asks the SMs for errors from here on.
void timeWithSurface(int rounds) {
  cudaResourceDesc resource{};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaSurfaceObject_t surface = 0;
  GPUCHECK(cudaMallocArray(&resource.res.array.array, &format, 64, 0, cudaArraySurfaceLoadStore));
  GPUCHECK(cudaCreateSurfaceObject(&surface, &resource));
  timeSingleWaits(rounds, 1000, "with a surface: ");
}

/// Keeps the GPU busy from another process, until it is killed.
[[noreturn]] void beANeighbour() {
  std::puts("ready");
  std::fflush(stdout);
  for (;;) {
    GPUCHECK_LAUNCH(spin<<<1, 1>>>(millisecond));
    GPUCHECK(cudaDeviceSynchronize());
  }
}

void timeWorkloads(float* x, int rounds, double startUp) {
  constexpr int n = 2048;
  float* y = x + std::ptrdiff_t{n} * n;
  GPUCHECK_LAUNCH(fill<<<2 * n * n / 256, 256>>>(x));
  auto* const blas = gpucheck::resultOf<cublasHandle_t>(cublasCreate);
  const float one = 1;
  const float zero = 0;
  const double launches = timeOf(rounds, 2000, [] { GPUCHECK_LAUNCH(empty<<<1, 1>>>()); });
  const double axpys = timeOf(rounds, 300, [&] { GPUCHECK_LAUNCH(axpy<<<n * n / 256, 256>>>(x, y)); });
  const double gemms = timeOf(rounds, 10, [&] {
    GPUCHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, x, n, x, n, &zero, y, n));
  });
  const double waits = timeOf(rounds, 1000, [] {
    GPUCHECK_LAUNCH(empty<<<1, 1>>>());
    GPUCHECK(cudaDeviceSynchronize());
  });
  std::printf(R"({"empty launch, µs": %f, "4M-element axpy, µs": %f, "2048³ SGEMM, µs": %f, )", launches, axpys, gemms);
  std::printf(R"("launch and device wait, µs": %f, "start-up, ms": %f, )", waits, startUp / 1000);
  timeManyStreams(rounds);
  timeHostFunction(rounds);
  timeSingleWaits(rounds, 1000);
  std::puts(",");
  timeWithSurface(rounds);
  std::puts("}");
}

/// A tight loop of launches and waits, whose last launch faults. Which wait tells, and how late?
void measureWindow(float* data, const std::string& wait) {
  const auto succeeds = [&]() -> bool {
    if (wait == "device") return GPUCHECK_WARN(cudaDeviceSynchronize());
    if (wait == "stream") return GPUCHECK_WARN(cudaStreamSynchronize(nullptr));
    return cudaDeviceSynchronize() == cudaSuccess;
  };
  for (int i = 0; i < 1000; ++i) {
    store<<<1, 1>>>(data, 0);
    succeeds();
  }
  store<<<1, 1>>>(data, 1L << 34);
  const auto start = Clock::now();
  int falseSuccesses = 0;
  while (succeeds() && microsecondsSince(start) < 5e6) ++falseSuccesses;
  std::printf(R"({"false successes": %d, "ms": %f})", falseSuccesses, microsecondsSince(start) / 1000);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string mode = argc > 1 ? argv[1] : "";
  const auto start = Clock::now();
  float* data = nullptr;
  GPUCHECK(cudaMalloc(&data, 64U << 20U));
  GPUCHECK_LAUNCH(empty<<<1, 1>>>());
  GPUCHECK(cudaDeviceSynchronize());
  if (mode == "time" && argc > 2) timeWorkloads(data, std::stoi(argv[2]), microsecondsSince(start));
  if (mode == "shared" && argc > 2) std::puts("{"), timeSingleWaits(std::stoi(argv[2]), 10), std::puts("}");
  if (mode == "neighbour") beANeighbour();
  if (mode == "window" && argc > 2) measureWindow(data, argv[2]);
  if (mode == "full") {
    const auto device = gpucheck::resultOf<cudaDeviceProp>([](auto* out) { return cudaGetDeviceProperties(out, 0); });
    faultOnFullGpu<<<2U * static_cast<unsigned>(device.multiProcessorCount), 1024>>>(data, 1L << 34);
    GPUCHECK_WARN(cudaDeviceSynchronize());
  }
  return std::fflush(stdout);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
