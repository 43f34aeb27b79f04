// The output that the program has buffered.
#pragma once

#include "platform/clock.hpp"

GPUCHECK_DETAIL_BEGIN

/// Flushes Fortran's units and the C streams, but for stdout and those that would wait for a reader.
void flushFiles() noexcept;

/// Flushes stdout, in C and in C++. If its reader takes longer than `patience`, the flush goes on in the background.
void flushStdout(Microseconds patience) noexcept;

/// Flushes every C stream, stdout last, however long their readers take. After it, exit waits for no stream.
void flushStreams() noexcept;

GPUCHECK_DETAIL_END
