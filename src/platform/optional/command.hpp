// Runs a command as if the user had: the same streams, signals and exit status.
#pragma once

#include <gpucheck/detail/config.h>

#include <string>

GPUCHECK_DETAIL_BEGIN

/// Runs the command and returns its wait status. It is killed if this process is. Throws std::system_error if it cannot
/// be started.
int runCommand(char* const* command);

/// Ends this process as the wait status says that the command ended.
[[noreturn]] void endLike(int waitStatus);

/// The directory of this program's file.
std::string programDirectory();

GPUCHECK_DETAIL_END
