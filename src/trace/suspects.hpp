// What may have killed a context: the work that was queued since it was last seen to finish.
#pragma once

#include <memory>

#include "model/details.hpp"

namespace gpucheck::detail::trace {

struct Suspects;

/// Looks at their pointers at once, while the program's host memory is still there. The first answer for a context
/// stands.
std::shared_ptr<const Suspects> suspectsNow();

/// If the locator has found the fault, only the work that fits it.
void addSuspects(const Suspects& suspects, Details& details);

}  // namespace gpucheck::detail::trace
