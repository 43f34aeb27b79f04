// Checks without macros. They report the caller's location, but cannot see the text of the call.
#pragma once

#include <string_view>
#include <type_traits>

#include "detail/check.hpp"

GPUCHECK_DETAIL_BEGIN_PUBLIC
namespace detail {

/// Turns what a function was given into a form. The call has run by now, so its own failure beats an injected one.
template <class T>
GPUCHECK_DETAIL_INLINE auto received(const T& status, [[maybe_unused]] Location where) noexcept {
  auto form = asForm(status);
#ifdef GPUCHECK_TESTING
  auto outcome = settle(form, where.line(), where.file(), where.function());
  if (shouldInjectFor(&form, "") && !outcome.failed())
    outcome.held = injectedError(Site(where.line(), where.file(), where.function()));
  return outcome;
#else
  return form;
#endif
}

template <class Policy, class F, class T>
GPUCHECK_DETAIL_INLINE auto checkAndYield(const F& form, T&& value, Location where) {
  using Value = std::decay_t<T>;
  if constexpr (neverReturns<Policy>) {
    check<Policy>(form, where.line(), where.file(), where.function());
    return Value(std::forward<T>(value));
  } else if constexpr (returnsValue<Policy, Value>) {
    using Result = decltype(Policy::onSuccess(std::declval<Value>()));
    if (GPUCHECK_DETAIL_UNLIKELY(form.failed()))
      return static_cast<Result>(carryOn<Policy>(form, where.line(), where.file(), where.function()));
    return Policy::onSuccess(Value(std::forward<T>(value)));
  } else {
    static_assert(returnsValue<Policy, Value>,
                  "gpucheck: this policy, like Warn, would hand back a value that the failed call never set. Use "
                  "Throw, Abort or an expected policy.");
  }
}

}  // namespace detail

template <class Policy = GPUCHECK_DETAIL_DEFAULT, class S>
GPUCHECK_DETAIL_INLINE auto nothingIfOk(const S& status, Location where = Location::current()) {
  const auto form = detail::received(status, where);
  if constexpr (detail::neverReturns<Policy>) {
    detail::check<Policy>(form, where.line(), where.file(), where.function());
  } else {
    return detail::check<Policy>(form, where.line(), where.file(), where.function());
  }
}

/// Yields `value` as the call left it: `resultIfOk(cudaGetDeviceCount(&n), n)`. Copies it, or moves a move-only one.
template <class Policy = GPUCHECK_DETAIL_DEFAULT, class S, class T>
[[nodiscard]] GPUCHECK_DETAIL_INLINE auto resultIfOk(const S& status, T&& value, Location where = Location::current()) {
  static_assert(std::is_lvalue_reference_v<T>,
                "gpucheck: resultIfOk needs the variable that the call writes. A temporary could be computed before "
                "the call.");
  using Value = std::remove_reference_t<T>;
  using Source = std::conditional_t<std::is_copy_constructible_v<Value>, Value&, Value&&>;
  return detail::checkAndYield<Policy>(detail::received(status, where), static_cast<Source>(value), where);
}

/// Calls `fn` with a pointer to a fresh T, and yields the T: `resultOf<cublasHandle_t>(cublasCreate)`.
template <class T, class Policy = GPUCHECK_DETAIL_DEFAULT, class Fn>
[[nodiscard]] GPUCHECK_DETAIL_INLINE auto resultOf(Fn&& fn, Location where = Location::current()) {
  T value{};
#ifdef GPUCHECK_TESTING
  const auto form = detail::shouldInject("") ? detail::Injected{{where.line(), where.file(), where.function()}}
                                             : detail::settle(detail::asForm(std::forward<Fn>(fn)(&value)),
                                                              where.line(), where.file(), where.function());
#else
  const auto form = detail::asForm(std::forward<Fn>(fn)(&value));
#endif
  return detail::checkAndYield<Policy>(form, std::move(value), where);
}

/// Checks a status that has lost its type: `checkStatus<CusparseStatus>(ierr)`.
template <class S, class Policy = GPUCHECK_DETAIL_DEFAULT>
GPUCHECK_DETAIL_INLINE auto checkStatus(int status, Location where = Location::current()) {
  return nothingIfOk<Policy>(static_cast<S>(status), where);
}

/// Raises the caller's own error.
template <class Policy = GPUCHECK_DETAIL_DEFAULT, std::enable_if_t<detail::neverReturns<Policy>, int> = 0>
[[noreturn]] void fail(std::string_view message, Location where = Location::current()) {
  detail::stopWith<Policy>(detail::userError(message, {where.line(), where.file(), where.function()}));
}

/// Under an expected policy the result converts to any Expected<T>: `return fail<Expect>("no such grid");`
template <class Policy, std::enable_if_t<!detail::neverReturns<Policy>, int> = 0>
auto fail(std::string_view message, Location where = Location::current()) {
  return Policy::onFailure(detail::userError(message, {where.line(), where.file(), where.function()}));
}

GPUCHECK_DETAIL_END_PUBLIC
