#pragma once

#include <gpucheck/detail/config.h>

#include <atomic>
#include <exception>
#include <memory>
#include <new>

GPUCHECK_DETAIL_BEGIN

/// Runs `step`, and carries on without it if it runs out of memory, or the standard library or fmt throws otherwise.
template <class Step>
void ifMemoryAllows(Step step) noexcept {
  try {
    step();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a shorter report beats none
  }
}

/// Gives `fresh` to `slot`, unless another thread has filled that first. Returns whether it did.
template <class Kept, class T>
bool publish(std::atomic<Kept*>& slot, std::unique_ptr<T> fresh) noexcept {
  Kept* none = nullptr;
  return slot.compare_exchange_strong(none, fresh.get()) && fresh.release() != nullptr;
}

GPUCHECK_DETAIL_END
