// The error that this thread has thrown and nobody has caught yet: the process may end before its catch.
#pragma once

#include <gpucheck/error.hpp>
#include <optional>

namespace gpucheck::detail {

void rememberThrown(const Error& error) noexcept;

std::optional<Error> errorInFlight() noexcept;

}  // namespace gpucheck::detail
