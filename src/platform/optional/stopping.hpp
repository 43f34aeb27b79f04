// How the watch and the locator, which may be in different modules, share the signals that stop a job.
#pragma once

#include <atomic>

#include "platform/optional/one_per_process.hpp"

GPUCHECK_DETAIL_BEGIN

struct Stopping {
  /// What the locator does before such a signal ends the process. It is null while dumps are off.
  std::atomic<void (*)(bool isGpuBusy) noexcept> locatorsPart{nullptr};
};

inline Stopping& stopping() noexcept {
  static Stopping own;
  static Stopping& shared = onePerProcess("stopping", own);
  return shared;
}

GPUCHECK_DETAIL_END
