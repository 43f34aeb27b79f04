// What compat.h's names do from C++17 on. They accept what the macros they replace accepted, which is more than
// GPUCHECK does.
#pragma once

#include <type_traits>

#include "../gpucheck.hpp"
#include "compat_common.hpp"
#include "compat_return.hpp"

GPUCHECK_DETAIL_BEGIN

template <int Id>
GPUCHECK_DETAIL_HIDDEN inline constexpr Library numberedLibrary{Id};

/// A bare number, read as a status of the library that the macro's name stands for; with Id 0, of no known library.
template <int Id>
struct Numbered : Form {
  int value;

  [[nodiscard]] int status() const noexcept { return value; }
  [[nodiscard]] bool failed() const noexcept { return value != 0; }
  [[nodiscard]] GPUCHECK_DETAIL_INLINE Error error(const Site& site) const noexcept {
    return Id == GPUCHECK_LIBRARY_CUDA ? runtimeError(value, Origin::call, site)
                                       : diagnosedError({&numberedLibrary<Id>, value}, site);
  }
};

template <int Id, class T>
GPUCHECK_DETAIL_INLINE auto leniently(T result) noexcept {
  if constexpr (std::is_same_v<T, NoResult>) {
    return Numbered<Id>{{}, 0};
  } else if constexpr (std::is_enum_v<T> && (!isStatus<T> || idOf<T> == GPUCHECK_LIBRARY_NPP)) {
    return Numbered<idOf<T>>{{}, static_cast<int>(result)};  // the replaced macros stop on NPP's warnings too
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    return Numbered<Id>{{}, static_cast<int>(result)};
  } else {
    return result;
  }
}

/// A check whose action waits for the result type of its function.
template <class F>
struct Undecided {
  F form;
  const char* key;
  const char* file;
  const char* function;

  struct Blindly {
    static void onFailure(const Error& error) noexcept { warnOfBlindReturn(error); }
  };

  [[nodiscard]] GPUCHECK_DETAIL_INLINE bool failed() const noexcept { return GPUCHECK_DETAIL_UNLIKELY(form.failed()); }
  GPUCHECK_DETAIL_INLINE void warn() const noexcept { carryOn<Warn>(form, key, file, function); }
  GPUCHECK_DETAIL_INLINE void warnBlindly() const noexcept { carryOn<Blindly>(form, key, file, function); }
  [[noreturn]] GPUCHECK_DETAIL_INLINE void exit() const noexcept { stop<Exit>(form, key, file, function); }
};

template <class F>
GPUCHECK_DETAIL_INLINE Undecided<F> undecided(const F& form, const char* key, const char* file,
                                              const char* function) noexcept {
  return {form, key, file, function};
}

GPUCHECK_DETAIL_END

#define GPUCHECK_DETAIL_POLICY_DEFAULT GPUCHECK_DETAIL_DEFAULT
#define GPUCHECK_DETAIL_POLICY_THROW ::gpucheck::Throw
#define GPUCHECK_DETAIL_POLICY_ABORT ::gpucheck::Abort
#define GPUCHECK_DETAIL_POLICY_EXIT ::gpucheck::Exit
#define GPUCHECK_DETAIL_POLICY_WARN ::gpucheck::Warn

#define GPUCHECK_DETAIL_LENIENT(library, ...) \
  ::gpucheck::detail::leniently<GPUCHECK_LIBRARY_##library>(GPUCHECK_DETAIL_RESULT(__VA_ARGS__))

#define GPUCHECK_DETAIL_COMPAT(action, pick, library, text, ...) \
  GPUCHECK_DETAIL_CHECK(GPUCHECK_DETAIL_POLICY_##action, text, GPUCHECK_DETAIL_LENIENT(library, __VA_ARGS__))
#define GPUCHECK_DETAIL_COMPAT_RETURN(pick, library, text, ...)                                                    \
  GPUCHECK_DETAIL_RETURN_IF_FAILED(                                                                                \
      GPUCHECK_DETAIL_UNIQUE(__COUNTER__),                                                                         \
      ::gpucheck::detail::undecided(GPUCHECK_DETAIL_EVALUATE(text, GPUCHECK_DETAIL_LENIENT(library, __VA_ARGS__)), \
                                    GPUCHECK_DETAIL_SITE(text)))
#define GPUCHECK_DETAIL_COMPAT_LAST(action, message) \
  GPUCHECK_DETAIL_DISCARD(GPUCHECK_WITH(             \
      GPUCHECK_DETAIL_POLICY_##action,               \
      GPUCHECK_DETAIL_NOTED("cudaGetLastError()", (message), GPUCHECK_DETAIL_LENIENT(CUDA, cudaGetLastError()))))
#define GPUCHECK_DETAIL_COMPAT_LAUNCH(action, text, ...) \
  ::gpucheck::detail::check<GPUCHECK_DETAIL_POLICY_##action>(GPUCHECK_DETAIL_LAUNCHED(text, __VA_ARGS__), 0, "", "")
