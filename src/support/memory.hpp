#pragma once

#include <new>

namespace gpucheck::detail {

/// Runs `step`, and carries on without it if it runs out of memory.
template <class Step>
void ifMemoryAllows(Step step) noexcept {
  try {
    step();
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): a shorter report beats none
  }
}

}  // namespace gpucheck::detail
