// The language of rules.def: C's integer expressions over names. What depends on an unknown name is unknown.
#pragma once

#include <gpucheck/detail/config.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

GPUCHECK_DETAIL_BEGIN
namespace trace {

using Number = std::optional<std::int64_t>;
using NameLookup = std::function<Number(std::string_view name)>;

/// Knows ! * / % + - < <= > >= == != & && || ?: and parentheses, numbers and letters in quotes. An overflow is unknown.
/// `isWellFormed`, if given, is told whether the text was all of that.
Number evaluate(std::string_view text, const NameLookup& lookup, bool* isWellFormed = nullptr);

}  // namespace trace
GPUCHECK_DETAIL_END
