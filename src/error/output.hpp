// Writes reports to stderr.
#pragma once

#include <gpucheck/detail/config.h>

#include <initializer_list>
#include <string_view>

GPUCHECK_DETAIL_BEGIN

struct Details;

/// In the chosen format, in one write, and even if memory is exhausted.
void print(const Details& details) noexcept;

/// Prints one line about gpucheck's own settings. It is no failure, so the report handler does not get it.
GPUCHECK_DETAIL_API void notice(std::initializer_list<std::string_view> parts) noexcept;

GPUCHECK_DETAIL_END
