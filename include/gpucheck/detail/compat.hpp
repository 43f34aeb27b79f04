// What compat.h's names do in C++. They accept what the macros they replace accepted, which is more than GPUCHECK does.
#pragma once

#include <type_traits>

#include "../gpucheck.hpp"

namespace gpucheck::detail {

struct Exit {
  static constexpr bool neverReturns = true;
  [[noreturn]] GPUCHECK_DETAIL_API static void onFailure(const Error& error) noexcept;
};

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

/// `(call, NoResult{})` is the call's result, or a NoResult if a host-only stand-in returns void.
struct NoResult {};
template <class T>
T operator,(T result, NoResult /*unused*/) {
  return result;
}

template <int Id, class T>
GPUCHECK_DETAIL_INLINE auto leniently(T result) noexcept {
  if constexpr (std::is_same_v<T, NoResult>) {
    return Numbered<Id>{{}, 0};
  } else if constexpr (std::is_enum_v<T> && !isStatus<T>) {
    return Numbered<0>{{}, static_cast<int>(result)};
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    return Numbered<Id>{{}, static_cast<int>(result)};
  } else {
    return result;
  }
}

namespace fallback {
/// Loses to any other declaration: a host-only build may or may not have a stand-in for this.
template <class... Nothing>
GPUCHECK_DETAIL_INLINE int(cudaGetLastError)(Nothing... /*unused*/) noexcept {
  return gpucheckDetailTakePending();
}
}  // namespace fallback

}  // namespace gpucheck::detail

#define GPUCHECK_DETAIL_LENIENT(library, ...) \
  ::gpucheck::detail::leniently<GPUCHECK_LIBRARY_##library>(((__VA_ARGS__), ::gpucheck::detail::NoResult{}))

#define GPUCHECK_DETAIL_COMPAT_STOP(library, text, ...) \
  GPUCHECK_DETAIL_CHECK(GPUCHECK_DETAIL_DEFAULT, text, GPUCHECK_DETAIL_LENIENT(library, __VA_ARGS__))
#define GPUCHECK_DETAIL_COMPAT_EXIT(library, text, ...) \
  GPUCHECK_DETAIL_CHECK(::gpucheck::detail::Exit, text, GPUCHECK_DETAIL_LENIENT(library, __VA_ARGS__))
#define GPUCHECK_DETAIL_COMPAT_WARN(library, text, ...) \
  GPUCHECK_DETAIL_CHECK(::gpucheck::Warn, text, GPUCHECK_DETAIL_LENIENT(library, __VA_ARGS__))
#define GPUCHECK_DETAIL_COMPAT_ANY(text, ...) GPUCHECK_DETAIL_COMPAT_EXIT(CUDA, text, __VA_ARGS__)

#define GPUCHECK_DETAIL_POLICY_EXIT ::gpucheck::detail::Exit
#define GPUCHECK_DETAIL_POLICY_WARN ::gpucheck::Warn
#define GPUCHECK_DETAIL_COMPAT_LAST(action, message) \
  static_cast<void>(GPUCHECK_WITH(                   \
      GPUCHECK_DETAIL_POLICY_##action,               \
      GPUCHECK_DETAIL_NOTED("cudaGetLastError()", (message), GPUCHECK_DETAIL_LENIENT(CUDA, cudaGetLastError()))))
#define GPUCHECK_DETAIL_COMPAT_PENDING()                       \
  GPUCHECK_DETAIL_COMPAT_STOP(CUDA, "cudaGetLastError()", [] { \
    using namespace ::gpucheck::detail::fallback;              \
    return cudaGetLastError();                                 \
  }())
#define GPUCHECK_DETAIL_COMPAT_LAUNCH(text, ...) GPUCHECK_DETAIL_CHECK_FORM(GPUCHECK_DETAIL_LAUNCHED(text, __VA_ARGS__))
