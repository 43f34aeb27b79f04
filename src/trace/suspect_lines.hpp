// What a report says of the suspects.
#pragma once

#include "model/details.hpp"
#include "trace/suspects.hpp"

namespace gpucheck::detail::trace {

/// If the locator has found the fault, only the work that fits it.
void addSuspects(const Suspects& suspects, Details& details);

}  // namespace gpucheck::detail::trace
