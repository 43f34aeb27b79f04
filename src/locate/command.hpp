// Runs a command as if the user had: the same streams, signals and exit status.
#pragma once

#include "locate/dump_place.hpp"

namespace gpucheck::detail {

/// Runs the command with dumps on, and returns its wait status. Throws std::system_error if it cannot be started.
int runCommand(char* const* command, const DumpPlace& place);

/// Ends this process as the wait status says that the command ended.
[[noreturn]] void endLike(int waitStatus);

}  // namespace gpucheck::detail
