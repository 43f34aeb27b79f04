// Writes reports to stderr.
#pragma once

namespace gpucheck::detail {

struct Details;

/// In the chosen format, in one write, and even if memory is exhausted.
void print(const Details& details) noexcept;

/// If stderr is a pipe, waits briefly for its reader to empty it.
void awaitStderrReader() noexcept;

/// Flushes stdout and stderr, unless another thread is stuck in them.
void flushStandardStreams() noexcept;

}  // namespace gpucheck::detail
