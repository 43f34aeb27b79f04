// What the policies need from each other.
#pragma once

#include <gpucheck/error.hpp>

namespace gpucheck::detail {

/// If an exception that gpucheck threw on this thread is unwinding, reports it: the process may end before its catch.
void reportErrorInFlight() noexcept;

/// Reports how many warnings were folded since the last count.
void reportFoldedWarnings() noexcept;

/// Makes an uncaught Exception end the process as Abort does, if there is a job to take down or a hook to run.
void guardTermination(const Error& thrown) noexcept;

}  // namespace gpucheck::detail
