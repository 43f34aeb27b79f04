// gpucheck's environment variables. Values are read in any letter case.
#pragma once

#include <gpucheck/detail/config.h>

#include <initializer_list>
#include <string_view>

namespace gpucheck::detail {

/// Which of `choices` the variable holds, or -1 if it is unset, empty or none of them.
int environmentChoice(const char* variable, std::initializer_list<std::string_view> choices) noexcept;

/// Says so if the variable holds something. For when environmentChoice gave -1.
void warnIfSet(const char* variable, const char* choices) noexcept;

/// An on/off variable, off by default. Each call warns of a value that is not understood, so call it once.
GPUCHECK_DETAIL_API bool environmentFlag(const char* variable) noexcept;

}  // namespace gpucheck::detail
