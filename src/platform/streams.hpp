// The standard streams. A pipe without a reader never raises a signal here.
#pragma once

#include <gpucheck/detail/config.h>

#include <string_view>

GPUCHECK_DETAIL_BEGIN

/// After what the program has buffered for it, and in one write if the file takes that.
void writeToStderr(std::string_view text) noexcept;

bool stderrIsTerminal() noexcept;

/// If stderr is a pipe, waits briefly for its reader to empty it.
void awaitStderrReader() noexcept;

/// Flushes stdout and stderr, in C and in C++. Returns false if nobody has taken the output within five seconds.
GPUCHECK_DETAIL_API bool flushStandardStreams() noexcept;

GPUCHECK_DETAIL_END
