// What a healthy call leaves behind.
#pragma once

#include "trace/thread.hpp"

namespace gpucheck::detail::trace {

/// A call with none of these leaves nothing.
inline constexpr std::uint32_t remembered =
    ~(trait::creates | trait::readsLastError | trait::endsGroup | trait::loadsCode | trait::setsLogger);

void beforeRemembered(Invocation& call);
void remember(const Invocation& call, ThreadState& thread);

/// A launch that failed may be the one that faulted, and a capture ends even if it fails.
void rememberFailed(const Invocation& call, ThreadState& thread, int status);

}  // namespace gpucheck::detail::trace
