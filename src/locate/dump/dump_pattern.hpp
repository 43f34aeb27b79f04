// Finds the files that the driver makes of a dump's path, in which it replaces %p, %h and %t.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platform/clock.hpp"

GPUCHECK_DETAIL_BEGIN

inline constexpr const char* dumpFileVariable = "CUDA_COREDUMP_FILE";
inline constexpr int anyProcess = 0;

/// Those written at `since` or later, oldest first.
std::vector<std::string> dumpsMatching(std::string_view pattern, int process, Microseconds since);

/// False once this process has written a dump to its end, and if it cannot make a file there.
bool isDumpToCome(std::string_view pattern, Microseconds since);

GPUCHECK_DETAIL_END
