// The dump reader under libFuzzer; scripts/fuzz runs it.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#include "locate/dump/dump.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("dump", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) < 0) std::abort();
  try {
    if (gpucheck::detail::readDump("/proc/self/fd/" + std::to_string(file)).kind.empty()) std::abort();
  } catch (const gpucheck::detail::DumpError&) {  // NOLINT(bugprone-empty-catch): the right answer to a bad file
  }
  return 0;
}
