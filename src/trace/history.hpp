// What a healthy call leaves behind.
#pragma once

#include "trace/thread.hpp"

namespace gpucheck::detail::trace {

/// A call with none of these leaves nothing.
inline constexpr std::uint32_t remembered =
    ~(trait::creates | trait::readsLastError | trait::endsGroup | trait::loadsCode | trait::setsLogger);

/// A call with one of these needs `prepare` before it.
inline constexpr std::uint32_t preparedFor =
    trait::waits | trait::recordsEvent | trait::frees | trait::destroys | trait::destroysContext | trait::unloadsCode;

void prepare(Invocation& call) noexcept;
void remember(const Invocation& call, ThreadState& thread) noexcept;

/// A launch that failed may be the one that faulted, and a capture ends even if it fails.
void rememberFailed(const Invocation& call, ThreadState& thread, int status);

}  // namespace gpucheck::detail::trace
