// Where reports are printed.
#pragma once

#include <cstddef>
#include <string_view>

#include "platform/clock.hpp"

GPUCHECK_DETAIL_BEGIN

/// After what the program has buffered for it, and in one write if the file takes that. Gives back what a non-blocking
/// file has had no room for after `patience`.
std::string_view writeToStderr(std::string_view text, Microseconds patience) noexcept;

bool stderrIsTerminal() noexcept;

/// What waits for stderr's reader, if it is a pipe.
std::size_t unreadOnStderr() noexcept;

GPUCHECK_DETAIL_END
