// Where the optional libraries join the failure path. They are released together with the core.
#pragma once

#include <optional>

#include "model/details.hpp"

GPUCHECK_DETAIL_BEGIN

/// Is given every failure once it is diagnosed, and may revise that.
using Tracer = void (*)(Details& details);

GPUCHECK_DETAIL_API void setTracer(Tracer tracer) noexcept;
void addTrace(Details& details);
Error tracedError(Details&& details) noexcept;

struct Locator {
  /// Is told of every diagnosed failure, and gives the fault behind it if there is one.
  std::optional<Fault> (*explain)(const Details& details);
  /// Whether dumps are on, or have been asked for.
  bool (*isInUse)() noexcept;
  /// Removes what is on disk, before an abort.
  void (*cleanUp)() noexcept;
};

GPUCHECK_DETAIL_API void setLocator(const Locator* locator) noexcept;

/// For a fault that the process was about to end without. `fault` is null if the dump could not be read.
GPUCHECK_DETAIL_API Error uncheckedFault(const Fault* fault) noexcept;

/// Adds the fault's place to a diagnosed failure, or says how to get it.
void locate(Details& details);

GPUCHECK_DETAIL_END
