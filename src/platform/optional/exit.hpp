// Work at exit, with more than atexit offers.
#pragma once

#include <gpucheck/detail/config.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the C library's names
extern "C" int __cxa_thread_atexit_impl(void (*function)(void*), void* argument, void* library);
extern "C" void* __dso_handle __attribute__((visibility("hidden")));
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

GPUCHECK_DETAIL_BEGIN

/// Runs `function` when this thread ends or calls exit: in the latter case, before every atexit handler.
inline void atThreadExit(void (*function)(void*)) noexcept {
  __cxa_thread_atexit_impl(function, nullptr, static_cast<void*>(&__dso_handle));
}

GPUCHECK_DETAIL_END
