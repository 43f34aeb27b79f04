// The check itself. Whatever is checked first becomes a "form": a small value with failed() and error(site).
//
// Code here is either always inlined or static. It can reach the runtime's last error, so another shared library's copy
// must never stand in for it.
#pragma once

#include <type_traits>

#include "../policy.hpp"
#include "failure.hpp"
#include "hooks.h"
#include "runtime.h"

GPUCHECK_DETAIL_BEGIN

struct Form {
  static constexpr bool isSettled = false;     // its Error, if any, is already built
  static constexpr bool yieldsStatus = false;  // a check that passes hands the status to the caller
};

template <class S>
inline constexpr bool isRuntimeStatus = idOf<S> == GPUCHECK_LIBRARY_CUDA && !std::is_same_v<S, CudaStatus>;

GPUCHECK_DETAIL_COLD static inline Error runtimeError(int status, Origin origin, const Site& site) noexcept {
  const int version = gpucheckDetailRuntimeVersionFor(status);
  gpucheckDetailClearPending(status);
  return diagnosedError({&libraryOf<CudaStatus>, status, origin, version}, site);
}

template <class S>
struct Plain : Form {
  S value;

  [[nodiscard]] GPUCHECK_DETAIL_INLINE S status() const noexcept { return value; }
  [[nodiscard]] GPUCHECK_DETAIL_INLINE bool failed() const noexcept {
    if constexpr (idOf<S> == GPUCHECK_LIBRARY_NPP) {
      return static_cast<int>(value) < 0;  // the others are warnings
    } else {
      return static_cast<int>(value) != static_cast<int>(StatusTraits<S>::success);
    }
  }
  [[nodiscard]] GPUCHECK_DETAIL_INLINE Error error(const Site& site) const noexcept {
    if constexpr (isRuntimeStatus<S>) {
      return runtimeError(static_cast<int>(value), Origin::call, site);
    } else {
      return diagnosedError({&libraryOf<S>, static_cast<int>(value)}, site);
    }
  }
};

/// A status with its Error, which is null on success. Checks pass the Error on unchanged.
template <class S, bool YieldsStatus = false>
struct [[nodiscard]] Outcome : Form {
  static constexpr bool isSettled = true;
  static constexpr bool yieldsStatus = YieldsStatus;

  S value;
  Error held = ErrorAccess::none();

  [[nodiscard]] S status() const noexcept { return value; }
  [[nodiscard]] bool failed() const noexcept { return ErrorAccess::record(held) != nullptr; }
  [[nodiscard]] Error error(const Site& /*unused*/) const noexcept { return held; }
};

struct NoStatus {};

template <class T, class = void>
inline constexpr bool isExpected = false;
template <class T>
inline constexpr bool isExpected<T, std::void_t<typename T::unexpected_type>> =
    std::is_same_v<typename T::error_type, Error>;

template <class T>
GPUCHECK_DETAIL_INLINE auto asForm(const T& checked) noexcept {
  using S = std::remove_cv_t<T>;
  if constexpr (isStatus<S>) {
    return Plain<S>{{}, checked};
  } else if constexpr (std::is_base_of_v<Form, S>) {
    return checked;
  } else if constexpr (isExpected<S>) {
    return Outcome<NoStatus>{{}, {}, checked.has_value() ? ErrorAccess::none() : checked.error()};
  } else {
    static_assert(!std::is_same_v<S, bool>,
                  "gpucheck: a bool is not a status. Pass the call itself, or use GPUCHECK_ASSERT(condition).");
    static_assert(std::is_same_v<S, bool> || !std::is_integral_v<S>,
                  "gpucheck: a plain int does not say which library it came from. Keep the library's status type, or "
                  "use gpucheck::checkStatus<gpucheck::CusparseStatus>(value) with the right library.");
    static_assert(std::is_integral_v<S>,
                  "gpucheck: this type is not a known status. Register it by specialising gpucheck::StatusTraits.");
    return Outcome<NoStatus>{};
  }
}

template <class Policy>
[[noreturn]] GPUCHECK_DETAIL_INLINE void stopWith(const Error& error) {
  Policy::onFailure(error);
  policyReturned(error);
}

// Forms go by value, so that a plain status stays in its register.
// NOLINTBEGIN(performance-unnecessary-value-param)

// The one call that a site makes on failure. `key` is a line number or a "line:expression" literal. Being static also
// lets the optimiser drop `file` from the sites, where they all pass the same.
template <class Policy, class F, class Key>
[[noreturn]] GPUCHECK_DETAIL_COLD static void stop(F form, Key key, const char* file, const char* function) {
  stopWith<Policy>(form.error(Site(key, file, function)));
}

template <class Policy, class F, class Key>
GPUCHECK_DETAIL_COLD static auto carryOn(F form, Key key, const char* file, const char* function) {
  return Policy::onFailure(form.error(Site(key, file, function)));
}

template <class Policy, class F, class Key>
GPUCHECK_DETAIL_INLINE auto check(F form, Key key, const char* file, const char* function) {
  if constexpr (neverReturns<Policy>) {
    if (GPUCHECK_DETAIL_UNLIKELY(form.failed())) stop<Policy>(form, key, file, function);
    if constexpr (F::yieldsStatus) return form.status();
  } else if constexpr (returns<Policy>) {
    using Result = decltype(Policy::onSuccess());
    if (GPUCHECK_DETAIL_UNLIKELY(form.failed())) return static_cast<Result>(carryOn<Policy>(form, key, file, function));
    return Policy::onSuccess();
  } else {
    static_assert(returns<Policy>,
                  "gpucheck: a policy needs onSuccess(), or static constexpr bool neverReturns = true.");
  }
}

/// A policy that only hands the Error back.
struct Keep {
  static Error onFailure(Error error) noexcept { return error; }
};

/// Builds a form's Error now, while the evidence is fresh.
template <class F, class Key>
GPUCHECK_DETAIL_INLINE auto settle(F form, Key key, const char* file, const char* function) noexcept {
  Outcome<decltype(form.status()), F::yieldsStatus> outcome{{}, form.status()};
  if (GPUCHECK_DETAIL_UNLIKELY(form.failed())) outcome.held = carryOn<Keep>(form, key, file, function);
  return outcome;
}

// NOLINTEND(performance-unnecessary-value-param)

/// What GPUCHECK_TRY returns. It cannot be copied, so an Expected<std::any> cannot take it for a value.
class Propagated {
 public:
  explicit Propagated(Error error) noexcept : error_(std::move(error)) {}
  Propagated(const Propagated&) = delete;
  Propagated& operator=(const Propagated&) = delete;

  template <class E, std::enable_if_t<isExpected<E>, int> = 0>
  operator E() const {
    return E(typename E::unexpected_type(error_));
  }

 private:
  Error error_;
};

/// Stands in for a call that an Injection skipped.
struct Injected {
  Site site;

  template <class S, bool YieldsStatus>
  operator Outcome<S, YieldsStatus>() const noexcept {
    return {{}, S(), injectedError(site)};
  }
};

template <class F>
F* typeOf(const F& /*unused*/) noexcept {
  return nullptr;
}

/// Only real calls are counted and skipped, not checks that pass another check's Error on.
template <class F>
bool shouldInjectFor(F* /*type*/, const char* text) noexcept {
  return !F::isSettled && shouldInject(text);
}

#if defined(__NVCC__) && defined(__CUDA_ARCH__)
// nvcc's pass for the device reads host code too. Of a check in device code it says only that this name is undefined
// there.
void checksAreForHostCodeOnly();

/// A __host__ __device__ function gets no such error. Should it run on the device, only a plain success goes on.
#pragma nv_exec_check_disable
template <class Policy, class T, class Result = decltype(check<Policy>(asForm(std::declval<T>()), 0, "", ""))>
__host__ __device__ Result checkInDevicePass([[maybe_unused]] const T& checked) {
  if constexpr (idOf<T> != 0 && (std::is_void_v<Result> || std::is_same_v<Result, bool>)) {
    if (static_cast<int>(checked) == 0) return static_cast<Result>(true);
  }
  __trap();
  __builtin_unreachable();
}
#endif

GPUCHECK_DETAIL_END

#define GPUCHECK_DETAIL_SITE(text) GPUCHECK_DETAIL_STRING(__LINE__) ":" text, __FILE__, __builtin_FUNCTION()
#define GPUCHECK_DETAIL_RUN(text, ...) ::gpucheck::detail::asForm((::gpucheckDetailBeforeCall(text), (__VA_ARGS__)))

#ifdef GPUCHECK_TESTING
#define GPUCHECK_DETAIL_SKIP_IF(condition, text, ...) \
  ((condition) ? ::gpucheck::detail::Injected{{GPUCHECK_DETAIL_SITE(text)}} : (__VA_ARGS__))
#define GPUCHECK_DETAIL_SKIPPABLE(text, ...) \
  GPUCHECK_DETAIL_SKIP_IF(::gpucheck::detail::shouldInject(text), text, __VA_ARGS__)
// The first mention of the call is never evaluated. It gives the type, which decltype cannot if the call has a lambda.
#define GPUCHECK_DETAIL_EVALUATE(text, ...)                                                           \
  GPUCHECK_DETAIL_SKIP_IF(                                                                            \
      ::gpucheck::detail::shouldInjectFor(                                                            \
          true ? nullptr : ::gpucheck::detail::typeOf(GPUCHECK_DETAIL_RUN(text, __VA_ARGS__)), text), \
      text, ::gpucheck::detail::settle(GPUCHECK_DETAIL_RUN(text, __VA_ARGS__), GPUCHECK_DETAIL_SITE(text)))
#else
#define GPUCHECK_DETAIL_SKIPPABLE(text, ...) (__VA_ARGS__)
#define GPUCHECK_DETAIL_EVALUATE GPUCHECK_DETAIL_RUN
#endif

// Not for tests: both of nvcc's passes must mention a lambda in the call equally often.
#if defined(__NVCC__) && defined(__CUDA_ARCH__) && !defined(GPUCHECK_TESTING)
#define GPUCHECK_DETAIL_CHECK(Policy, text, ...)                     \
  (static_cast<void>(&::gpucheck::detail::checksAreForHostCodeOnly), \
   ::gpucheck::detail::checkInDevicePass<Policy>((__VA_ARGS__)))
#else
#define GPUCHECK_DETAIL_CHECK(Policy, text, ...) \
  ::gpucheck::detail::check<Policy>(GPUCHECK_DETAIL_EVALUATE(text, __VA_ARGS__), GPUCHECK_DETAIL_SITE(text))
#endif
// For the forms that bring their own location.
#define GPUCHECK_DETAIL_CHECK_FORM(...) ::gpucheck::detail::check<GPUCHECK_DETAIL_DEFAULT>(__VA_ARGS__, 0, "", "")

#define GPUCHECK_DETAIL_TRY(outcome, text, ...)                                                              \
  do {                                                                                                       \
    const auto outcome =                                                                                     \
        ::gpucheck::detail::settle(GPUCHECK_DETAIL_EVALUATE(text, __VA_ARGS__), GPUCHECK_DETAIL_SITE(text)); \
    if (outcome.failed()) return ::gpucheck::detail::Propagated(outcome.held);                               \
  } while (false)

#define GPUCHECK_DETAIL_TRY_VALUE(outcome, ...)                                                       \
  __extension__({                                                                                     \
    auto outcome = (__VA_ARGS__);                                                                     \
    static_assert(::gpucheck::detail::isExpected<decltype(outcome)>,                                  \
                  "gpucheck: GPUCHECK_TRY_VALUE takes an expected. For a status, use GPUCHECK_TRY."); \
    if (!outcome.has_value()) return ::gpucheck::detail::Propagated(outcome.error());                 \
    *::std::move(outcome);                                                                            \
  })

// Picks by the number of arguments, up to 40: before C++20, a macro's "..." may not be left empty.
#define GPUCHECK_DETAIL_41ST(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, _19,     \
                             _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, _33, _34, _35, _36, _37, \
                             _38, _39, _40, chosen, ...)                                                               \
  chosen
#define GPUCHECK_DETAIL_BY_COUNT(one, two, n, ...)                                                                   \
  GPUCHECK_DETAIL_41ST(__VA_ARGS__, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, \
                       n, n, n, n, n, n, n, n, n, n, n, two, one, ~)
