// What compat.h's names do in C++11 and C++14, through the C API.
#pragma once

#include "../gpucheck.h"
#include "compat_common.hpp"
#include "compat_return.hpp"

GPUCHECK_DETAIL_BEGIN

struct Checked {
  int library;
  int status;
  const char* text;
  const char* file;
  int line;
  const char* function;

  GPUCHECK_DETAIL_INLINE bool failed() const noexcept { return GPUCHECK_DETAIL_UNLIKELY(status != 0); }
  GPUCHECK_DETAIL_INLINE void act(GpucheckDetailAction action, const char* message = "") const {
    if (!failed()) return;
    gpucheckDetailCheck(action, library, status, message, text, file, line, function);
    if (action != GPUCHECK_DETAIL_DO_WARN && action != GPUCHECK_DETAIL_DO_RETURN) __builtin_unreachable();
  }

  GPUCHECK_DETAIL_INLINE void warn() const noexcept { act(GPUCHECK_DETAIL_DO_WARN); }
  GPUCHECK_DETAIL_INLINE void warnBlindly() const noexcept { act(GPUCHECK_DETAIL_DO_RETURN); }
  [[noreturn]] GPUCHECK_DETAIL_INLINE void exit() const noexcept {
    act(GPUCHECK_DETAIL_DO_EXIT);
    __builtin_unreachable();
  }
};

GPUCHECK_DETAIL_INLINE int asInt(NoResult /*unused*/) noexcept { return 0; }

template <class S>
GPUCHECK_DETAIL_INLINE Checked checked(int ofPlainInt, S status, const char* text, const char* file, int line,
                                       const char* function) noexcept {
  static_assert(!std::is_same<S, bool>::value, "gpucheck: a bool is not a status. Pass the call itself.");
  return {libraryOfStatus(ofPlainInt, status), asInt(status), text, file, line, function};
}

GPUCHECK_DETAIL_END

#ifdef __cpp_exceptions
#define GPUCHECK_DETAIL_DO_DEFAULT GPUCHECK_DETAIL_DO_THROW
#else
#define GPUCHECK_DETAIL_DO_DEFAULT GPUCHECK_DETAIL_DO_ABORT
#endif

#define GPUCHECK_DETAIL_CHECKED(library, text, ...)                                                                    \
  ::gpucheck::detail::checked(GPUCHECK_LIBRARY_##library,                                                              \
                              (::gpucheckDetailBeforeCall(text), GPUCHECK_DETAIL_RESULT(__VA_ARGS__)), text, __FILE__, \
                              __LINE__, __builtin_FUNCTION())
#define GPUCHECK_DETAIL_COMPAT(action, pick, ...) GPUCHECK_DETAIL_CHECKED(__VA_ARGS__).act(GPUCHECK_DETAIL_DO_##action)
#define GPUCHECK_DETAIL_COMPAT_RETURN(pick, ...) \
  GPUCHECK_DETAIL_RETURN_IF_FAILED(GPUCHECK_DETAIL_UNIQUE(__COUNTER__), GPUCHECK_DETAIL_CHECKED(__VA_ARGS__))
#define GPUCHECK_DETAIL_COMPAT_LAST(action, message) \
  GPUCHECK_DETAIL_CHECKED(CUDA, "cudaGetLastError()", cudaGetLastError()).act(GPUCHECK_DETAIL_DO_##action, message)
#define GPUCHECK_DETAIL_COMPAT_LAUNCH(action, text, ...) \
  (GPUCHECK_DETAIL_DISCARD(__VA_ARGS__), GPUCHECK_DETAIL_COMPAT(action, NAMED, CUDA, text, GPUCHECK_DETAIL_PENDING()))
