// Usage: traced NAME. Mistakes on the stand-in runtime. test_trace.py finds each line by its comment.
#include <gpucheck/compat.h>
#include <gpucheck/gpucheck.h>
#include <malloc.h>
#include <sys/mman.h>

#include <array>
#include <cstdio>
#include <gpucheck/trace.hpp>
#include <map>
#include <string>
#include <thread>

#include "../stand_in/driver.hpp"
#include "../stand_in/runtime.hpp"

namespace {

std::array<char, 8192> host;

__attribute__((noinline)) char* allocate(std::size_t size) {
  void* address = nullptr;
  GPUCHECK(cudaMalloc(&address, size));  // allocate
  return static_cast<char*>(address);
}

cudaError_t overrun() { return cudaMemcpy(allocate(64), host.data(), host.size(), cudaMemcpyHostToDevice); }  // overrun

cudaError_t overrunAndClear() {
  const cudaError_t status = overrun();
  cudaGetLastError();
  return status;
}

__attribute__((noinline)) void copyIn(void* to) {
  GPUCHECK_WARN(cudaMemcpy(to, host.data(), 4096, cudaMemcpyHostToDevice));
}

void loadTracks() {
  copyIn(allocate(8192));
  copyIn(allocate(2048));  // caller
  std::fflush(stdout);     // or the call would be a jump
}

void leak() {
  for (;;) {
    allocate(std::size_t{256} << 20U);  // leak
    GPUCHECK(cudaFree(allocate(std::size_t{1} << 30U)));
  }
}

void freeTwice() {
  char* image = allocate(1U << 20U);  // image
  GPUCHECK(cudaFree(image));          // first free
  GPUCHECK_WARN(cudaFree(image));
}

void reusedAddress() {
  char* first = allocate(4096);
  GPUCHECK(cudaFree(first));
  GPUCHECK_ASSERT(allocateElsewhere(128) == first);
  GPUCHECK_WARN(cudaFree(first + 8));
}

void replacedBehindOurBack() {
  char* first = allocate(4096);
  freeElsewhere(first);
  GPUCHECK_ASSERT(allocateElsewhere(128) == first);
  GPUCHECK_WARN(cudaFree(first + 8));
}

struct Pair {
  long count;
  const void* data;
};

template <class Argument>
__attribute__((always_inline)) inline void launch(const char* symbol, Argument argument, void* stream = nullptr,
                                                  unsigned blocks = 4) {
  static auto& kernels = *new std::map<std::string, StandIn::Kernel>;
  const StandIn::Kernel& kernel =
      kernels.try_emplace(symbol, StandIn::Kernel{symbol, {sizeof argument, 4}}).first->second;
  int count = -7;
  std::array<void*, 2> arguments{static_cast<void*>(&argument), &count};
  cudaLaunchKernel(&kernel, {blocks}, {16, 16}, arguments.data(), 0, stream);  // launch
}

void scale(const void* data, void* stream = nullptr) { launch("_Z5scalePfi", data, stream); }
void shift(const void* data, void* stream = nullptr) { launch("_Z5shiftPfi", data, stream); }

void crash() {
  standIn()->killContext();
  GPUCHECK_WARN(cudaDeviceSynchronize());
}

/// The fault comes after a launch has succeeded, and before the trace can ask whether it was captured.
void faultDuringCapture(void* first, void* launchedInto) {
  scale(allocate(64));
  cudaStreamBeginCapture(first, 0);
  standIn()->faultsAtCaptureQuery = true;
  shift(nullptr, launchedInto);
  crash();
}

void* newStream() {
  void* stream = nullptr;
  cudaStreamCreate(&stream);
  return stream;
}

void useAfterFree() {
  char* data = allocate(4096);
  char* kept = allocate(4096);
  GPUCHECK(cudaFree(data));  // early free
  scale(data);
  shift(kept);
  GPUCHECK(cudaFree(kept));  // after its launch, and so no evidence
  crash();
}

char* takenOverByTheHost(bool isUsedFirst = false) {
  char* data = allocate(4096);
  if (isUsedFirst) scale(data);
  GPUCHECK(cudaFree(data));  // given up
  GPUCHECK_ASSERT(mmap(data, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == data);
  return data;
}

void waitOnAnotherThread() {
  int first = 0;
  int second = 0;
  scale(host.data(), &first);
  std::thread([&] { shift(allocate(64), &second); }).join();
  std::thread([&] { GPUCHECK(cudaStreamSynchronize(&first)); }).join();
  crash();
}

void cleanUpBeforeTheCheck() {
  void* const buffer = mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  scale(buffer);
  standIn()->killContext();
  const cudaError_t status = cudaDeviceSynchronize();
  munmap(buffer, 4096);
  cudaDeviceReset();
  GPUCHECK_WARN(status);
}

void overflowHistory(bool queuesMore) {
  int busy = 0;
  shift(nullptr);
  char* data = allocate(64);
  for (int i = 0; i < 300; ++i) scale(data, &busy);
  GPUCHECK(cudaStreamSynchronize(&busy));
  if (queuesMore) scale(data);
  crash();
}

/// Leaves work in two contexts. Untraced code may have made the second's stream at the address of the first's.
void faultInOtherContext(void (*endStream)(void*)) {
  void* stream = nullptr;
  GPUCHECK(cudaStreamCreate(&stream));
  scale(nullptr, stream);
  if (endStream != nullptr) endStream(stream);
  standIn()->isOnOtherContext = true;
  shift(nullptr, endStream != nullptr ? stream : nullptr);
  if (endStream != nullptr) {
    standIn()->isOnOtherContext = false;
    GPUCHECK(cudaDeviceSynchronize());  // which says nothing of the other context's work
  }
  crash();
}

void faultTwice(bool isResetTraced, bool isSecondTraced) {
  scale(nullptr);
  crash();
  if (isResetTraced) cudaDeviceReset();
  standIn()->reviveContext();
  if (isSecondTraced) shift(nullptr);
  crash();
}

void misalignEighth() {
  static auto* const kernel = new StandIn::Kernel{"_Z4widePfS_S_S_S_S_S_S_", std::vector<std::size_t>(8, 8)};
  char* data = allocate(64);
  std::array<char*, 8> values{data, data, data + 16, data, data + 8, data, data, data + 4};
  std::array<void*, 8> arguments{};
  for (std::size_t i = 0; i < values.size(); ++i) arguments[i] = static_cast<void*>(&values[i]);
  cudaLaunchKernel(kernel, {}, {}, arguments.data(), 0, nullptr);
  crash();
}

void retryThenFailElsewhere() {
  for (char* address : {host.data(), static_cast<char*>(nullptr), host.data()}) cudaMemset(address, 0, 1);
  const cudaError_t status = failElsewhere();
  GPUCHECK_WARN(status);
}

void churn() {
  const auto used = [](int rounds) {
    for (int i = 0; i < rounds; ++i) {
      char* data = allocate(64);
      scale(data);
      GPUCHECK(cudaFree(data));
      if (i % 100 == 0) std::thread([] { cudaDeviceSynchronize(); }).join();
    }
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  const std::size_t before = used(1000);
  std::printf("%d\n", used(20000) < before + 16384 ? 0 : 1);
}

void churnOnThreads() {
  std::array<std::thread, 8> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([] {
      for (int i = 0; i < 100; ++i) {
        GPUCHECK(cudaFree(allocate(64)));
        if (i % 50 == 0) GPUCHECK_WARN(overrun());
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

void unaware() {
  errno = EDOM;
  const cudaError_t status = overrun();
  const bool keptErrno = errno == EDOM;
  const cudaError_t pending = cudaGetLastError();
  std::printf("%d %d %d %d\n", status, pending, cudaGetLastError(), keptErrno ? 1 : 0);
}

}  // namespace

extern "C" int play(const char* name) try {
  static void* const shared = reinterpret_cast<void*>(0x2000'0000'0000);  // NOLINT: the stand-in's first address
  const std::map<std::string, void (*)()> scenes = {
      {"caller", loadTracks},
      {"wrapper", [] { GPUCHECK_WARN(overrun()); }},
      {"clearing-wrapper", [] { GPUCHECK_WARN(overrunAndClear()); }},
      {"variable",
       [] {
         const cudaError_t status = overrun();
         cudaDeviceSynchronize();
         GPUCHECK_WARN(status);
       }},
      {"function", [] { gpucheck::nothingIfOk<gpucheck::Warn>(overrun()); }},
      {"drop-in", [] { CUDA_RT_CALL(overrun()); }},
      {"c", [] { GPUCHECK_C(GPUCHECK_ACTION_WARN, GPUCHECK_LIBRARY_CUDA, overrun()); }},
      {"pending",
       [] {
         overrun();
         GPUCHECK_WARN(cudaGetLastError());
       }},
      {"pending-before-launch",
       [] {
         overrun();
         GPUCHECK_LAUNCH(scale(nullptr));
       }},
      {"bad-launch", [] { GPUCHECK_WARN(GPUCHECK_LAUNCHED(launch("_Z5scalePfi", shared, nullptr, 0))); }},
      {"handled",
       [] {
         overrunAndClear();
         GPUCHECK_WARN(failElsewhere());
       }},
      {"handled-variable",
       [] {
         overrunAndClear();
         const cudaError_t status = failElsewhere();
         GPUCHECK_WARN(status);
       }},
      {"ignored",
       [] {
         overrun();
         GPUCHECK_WARN(failElsewhere());
       }},
      {"other-thread", [] { std::thread(overrun).join(), GPUCHECK_WARN(cudaErrorInvalidValue); }},
      {"direction", [] { GPUCHECK_WARN(cudaMemcpy(host.data(), host.data() + 8, 4, cudaMemcpyHostToDevice)); }},
      {"negative", [] { allocate(static_cast<std::size_t>(-20)); }},
      {"leak", leak},
      {"free-twice", freeTwice},
      {"free-garbage", [] { GPUCHECK_WARN(cudaFree(reinterpret_cast<void*>(0xcdcdcdcd'cdcdcdcd))); }},  // NOLINT
      {"reused", reusedAddress},
      {"replaced", replacedBehindOurBack},
      {"null", [] { shift(allocate(64)), cudaDeviceSynchronize(), scale(nullptr), crash(); }},
      {"host", [] { scale(host.data()), shift(allocate(64)), crash(); }},
      {"freed", useAfterFree},
      {"captured",
       [] {
         void* stream = newStream();
         faultDuringCapture(stream, stream);
       }},
      {"captured-joined", [] { faultDuringCapture(newStream(), newStream()); }},
      {"captured-untraced", [] { faultDuringCapture(host.data(), host.data()); }},
      {"taken-over", [] { scale(takenOverByTheHost()), crash(); }},
      {"taken-over-later", [] { takenOverByTheHost(true), shift(nullptr), crash(); }},
      {"taken-over-free", [] { GPUCHECK_WARN(cudaFree(takenOverByTheHost())); }},
      {"inside-taken-over", [] { scale(takenOverByTheHost() + 256), crash(); }},
      {"misaligned", [] { scale(allocate(64) + 1), crash(); }},
      {"in-struct", [] { launch("_Z4pack4Pairi", Pair{3, host.data()}), crash(); }},
      {"blocking", [] { standIn()->killContext(), scale(host.data()), crash(); }},
      {"blocking-struct", [] { standIn()->killContext(), launch("_Z4pack4Pairi", Pair{}), crash(); }},
      {"two", [] { scale(allocate(64)), shift(allocate(64)), crash(); }},
      {"other-waiter", waitOnAnotherThread},
      {"overflow", [] { overflowHistory(true); }},
      {"all-dropped", [] { overflowHistory(false); }},
      {"all-finished", [] { scale(nullptr), cudaDeviceSynchronize(), cudaDeviceReset(), crash(); }},
      {"cleaned-up", cleanUpBeforeTheCheck},
      {"cut-off", [] { scale(nullptr), cudaDeviceReset(), crash(); }},
      {"after-reset", [] { scale(nullptr), cudaDeviceReset(), shift(allocate(64)), crash(); }},
      {"other-context", [] { faultInOtherContext(nullptr); }},
      {"stream-destroyed", [] { faultInOtherContext([](void* stream) { cudaStreamDestroy(stream); }); }},
      {"stream-reset", [] { faultInOtherContext([](void* /*stream*/) { cudaDeviceReset(); }); }},
      {"second-fault", [] { faultTwice(true, true); }},
      {"second-fault-after-unseen-reset", [] { faultTwice(false, true); }},
      {"second-fault-untraced", [] { faultTwice(true, false); }},
      {"odd-eighth", misalignEighth},
      {"retried", retryThenFailElsewhere},
      {"churn", churn},
      {"threads", churnOnThreads},
      {"unaware", unaware},
      {"turned-off", [] { gpucheck::setTracing(gpucheck::Tracing::off), GPUCHECK_WARN(overrun()); }},
      {"make", [] { allocate(64); }},
      {"free", [] { GPUCHECK_WARN(cudaFree(shared)); }},
  };
  scenes.at(name)();
  return 0;
} catch (const gpucheck::Exception& thrown) {
  gpucheck::printReport(thrown.error());
  return thrown.error().cause() == gpucheck::Cause::outOfMemory ? 2 : 1;
}

int main(int argc, char** argv) { return argc == 2 ? play(argv[1]) : 3; }  // NOLINT(bugprone-exception-escape)
