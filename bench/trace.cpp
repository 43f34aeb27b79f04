// Usage: trace PLAIN.so BARE.so TRACED.so. What the trace adds to loops of real calls, with all builds in one process.
#include <dlfcn.h>

#include <array>
#include <cstdio>
#include <gpucheck/gpucheck.hpp>

#include "pairs.hpp"
#include "trace_loops.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  GPUCHECK_ASSERT(argc == 4);
  std::array<decltype(&runLoop), 3> builds{};
  void* library = nullptr;
  for (std::size_t i = 0; i < builds.size(); ++i) {
    library = dlopen(argv[i + 1], RTLD_NOW);
    GPUCHECK_ASSERT(library != nullptr, dlerror());
    builds[i] = reinterpret_cast<decltype(&runLoop)>(dlsym(library, "runLoop"));
  }
  std::array<Lane, 16> lanes;  // the traced build makes them, as a traced program would
  for (Lane& lane : lanes) reinterpret_cast<decltype(&makeLane)>(dlsym(library, "makeLane"))(lane);
  std::puts("| Loop | Threads | Untraced, µs | Traced | Bare wrappers |\n| --- | --- | --- | --- | --- |");
  for (const char* loop : {"launch", "launch and wait", "copy", "GEMM"}) {
    for (const unsigned threads : {1U, 16U}) {
      const int steps = threads == 1 ? 250 : 40;
      const auto against = [&](std::size_t build) {
        return compare(threads, 200, steps,
                       [&](unsigned thread, bool isOther) { builds[isOther ? build : 0](lanes[thread], loop, steps); });
      };
      const Comparison traced = against(2);
      const Comparison bare = against(1);
      std::printf("| %s | %u | %.2f | %+.1f%% | %+.1f%% |\n", loop, threads, traced.plain / 1000,
                  100 * traced.extra / traced.plain, 100 * bare.extra / bare.plain);
      std::fflush(stdout);
    }
  }
}
