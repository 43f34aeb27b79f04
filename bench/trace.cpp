// Usage: trace PLAIN.so TRACED.so. What the trace adds to loops of real calls, with both builds in one process.
#include <dlfcn.h>

#include <cstdio>
#include <gpucheck/gpucheck.hpp>

#include "pairs.hpp"
#include "trace_loops.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  GPUCHECK_ASSERT(argc == 3);
  std::array<decltype(&runLoop), 2> builds{};
  void* library = nullptr;
  for (std::size_t i = 0; i < builds.size(); ++i) {
    library = dlopen(argv[i + 1], RTLD_NOW);
    GPUCHECK_ASSERT(library != nullptr, dlerror());
    builds[i] = reinterpret_cast<decltype(&runLoop)>(dlsym(library, "runLoop"));
  }
  std::array<Lane, 16> lanes;  // the traced build makes them, as a traced program would
  for (Lane& lane : lanes) reinterpret_cast<decltype(&makeLane)>(dlsym(library, "makeLane"))(lane);
  std::puts("| Loop | Threads | Untraced, µs | The trace adds (quartiles) |\n| --- | --- | --- | --- |");
  for (const char* loop : {"launch", "copy", "GEMM"}) {
    for (const unsigned threads : {1U, 16U}) {
      const int steps = threads == 1 ? 250 : 40;
      const auto [plain, extra] = compare(threads, 200, steps, [&](unsigned thread, bool isTraced) {
        builds[isTraced ? 1 : 0](lanes[thread], loop, steps);
      });
      std::printf("| %s | %u | %.2f | %+.1f%% (%+.1f to %+.1f) |\n", loop, threads, plain / 1000,
                  100 * extra[1] / plain, 100 * extra[0] / plain, 100 * extra[2] / plain);
      std::fflush(stdout);
    }
  }
}
