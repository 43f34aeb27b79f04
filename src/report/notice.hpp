#pragma once

#include <gpucheck/detail/config.h>

#include <initializer_list>
#include <string_view>

namespace gpucheck::detail {

/// Prints one line about gpucheck's own settings. It is no failure, so the report handler does not get it.
GPUCHECK_DETAIL_API void notice(std::initializer_list<std::string_view> parts) noexcept;

}  // namespace gpucheck::detail
