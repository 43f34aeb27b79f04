// The seam between the core and the optional gpucheck-locate.
#pragma once

#include <gpucheck/error.hpp>
#include <optional>

#include "error/fault.hpp"

namespace gpucheck::detail {

struct Locator {
  /// Is told the cause of every diagnosed failure, and gives the fault behind it if there is one.
  std::optional<Fault> (*explain)(Cause cause);
  /// Removes what is on disk, before an abort.
  void (*cleanUp)() noexcept;
};

GPUCHECK_DETAIL_API void setLocator(const Locator* locator) noexcept;

/// Reports a fault that the process was about to exit without. `fault` is null if the dump could not be read.
GPUCHECK_DETAIL_API void reportUncheckedFault(const Fault* fault) noexcept;

struct Details;
/// Adds the fault's place to a diagnosed failure, or says how to get it.
void locate(Details& details);
void cleanUpLocator() noexcept;

}  // namespace gpucheck::detail
