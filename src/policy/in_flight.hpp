// The error that this thread has thrown and nobody has caught yet: the process may end before its catch.
#pragma once

#include <gpucheck/error.hpp>
#include <optional>

GPUCHECK_DETAIL_BEGIN

void rememberThrown(const Error& error) noexcept;
/// It has been caught, though the program may keep it.
void forgetThrown(const Exception& caught) noexcept;

std::optional<Error> errorInFlight() noexcept;

GPUCHECK_DETAIL_END
