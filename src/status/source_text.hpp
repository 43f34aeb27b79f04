// Reads a check's text, as far as brackets and literals go.
#pragma once

#include <gpucheck/detail/config.h>

#include <string_view>

GPUCHECK_DETAIL_BEGIN

/// The index of the first of `wanted` that is outside all brackets and literals, or the text's size. A closing bracket
/// can be wanted, too.
GPUCHECK_DETAIL_API std::size_t findOutsideBrackets(std::string_view text, std::string_view wanted,
                                                    bool anglesNest = false) noexcept;

GPUCHECK_DETAIL_END
