// Where a kernel faulted. The locator finds it, and reports print it.
#pragma once

#include <gpucheck/detail/config.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

GPUCHECK_DETAIL_BEGIN

struct SourceFrame {
  std::string function;
  std::string file;
  int line = 0;
};

using Index3 = std::array<std::uint32_t, 3>;

/// Whatever the dump does not establish is empty.
struct Fault {
  std::string kind;
  std::string kernel;
  std::string function;             // the innermost one, which may be the kernel
  std::vector<SourceFrame> frames;  // the faulting line, then each place where it was inlined
  std::optional<Index3> block;
  std::optional<Index3> thread;
  std::optional<Index3> gridSize;  // of the launch
  std::optional<Index3> blockSize;
  std::string parameterBytes;
  std::vector<std::string> arguments;  // their values
  std::string dumpPath;                // if the dump was kept
};

GPUCHECK_DETAIL_END
