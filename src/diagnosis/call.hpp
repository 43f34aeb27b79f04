// What can be told from a call's status and text alone.
#pragma once

#include <string_view>

#include "evidence/evidence.hpp"

namespace gpucheck::detail {

/// The runtime and the driver return the driver's own codes. The other libraries translate them.
bool isDirect(const Call& call) noexcept;

/// Whether this is a library's status that may stand for any trouble underneath it.
bool mayHideCause(const Call& call) noexcept;

/// Whether a driver code is one after which nothing in the context works.
bool endsContext(int driverCode) noexcept;

/// The name that an expression starts with, past any "::" or wrapping tolerate.
std::string_view leadingName(std::string_view expression) noexcept;

/// The function that was called, if the text shows it and it is the status's library's; otherwise "".
std::string_view calleeOf(const Call& call) noexcept;

/// Whether the callee makes a handle, a plan or a communicator, and so starts CUDA and allocates.
bool createsSomething(const Call& call) noexcept;

bool isLaunch(const Call& call) noexcept;

/// Whether the call is cudaGetLastError or cudaPeekAtLastError, whose status is some earlier call's.
bool readsLastError(const Call& call) noexcept;

}  // namespace gpucheck::detail
