#pragma once

#include <exception>
#include <new>

namespace gpucheck::detail {

/// Runs `step`, and carries on without it if it runs out of memory, or the standard library or fmt throws otherwise.
template <class Step>
void ifMemoryAllows(Step step) noexcept {
  try {
    step();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a shorter report beats none
  }
}

}  // namespace gpucheck::detail
