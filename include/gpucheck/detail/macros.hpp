// What the checks and the forms expand to.
#pragma once

// g++ says nothing of a dropped result if the macro is a system header's, which is what CMake makes of a package's. The
// line marker ends that, and the pragma keeps -Wpedantic from objecting to the marker.
#pragma GCC system_header
// clang-format off
# 9 __FILE__
// clang-format on

#define GPUCHECK_DETAIL_SITE(text) GPUCHECK_DETAIL_STRING(__LINE__) ":" text, __FILE__, __builtin_FUNCTION()
#define GPUCHECK_DETAIL_RUN(text, ...) \
  ::gpucheck::detail::asForm((::gpucheckDetailBeforeCall(text), GPUCHECK_DETAIL_OPERAND(__VA_ARGS__)))

#ifdef GPUCHECK_TESTING
#define GPUCHECK_DETAIL_SKIP_IF(condition, text, ...) \
  ::gpucheck::detail::mustUse((condition) ? ::gpucheck::detail::Injected{{GPUCHECK_DETAIL_SITE(text)}} : (__VA_ARGS__))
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
#define GPUCHECK_DETAIL_CHECK(Policy, text, ...) \
  ::gpucheck::detail::checkInDevicePass<Policy>( \
      (static_cast<void>(&::gpucheck::detail::checksAreForHostCodeOnly), GPUCHECK_DETAIL_OPERAND(__VA_ARGS__)))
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

#define GPUCHECK_DETAIL_TRY_VALUE(outcome, ...)                                         \
  __extension__({                                                                       \
    auto outcome = ::gpucheck::detail::onlyExpected(GPUCHECK_DETAIL_BARE(__VA_ARGS__)); \
    if (!outcome.has_value()) return ::gpucheck::detail::Propagated(outcome.error());   \
    *::std::move(outcome);                                                              \
  })

#define GPUCHECK_DETAIL_LAUNCHED(text, ...) \
  GPUCHECK_DETAIL_SKIPPABLE(                \
      text, ::gpucheck::detail::Launch(GPUCHECK_DETAIL_SITE(text)).outcome(GPUCHECK_DETAIL_OPERAND(__VA_ARGS__)))

#define GPUCHECK_DETAIL_NOTED(text, message, ...)                                                          \
  ::gpucheck::detail::noted(                                                                               \
      ::gpucheck::detail::settle(GPUCHECK_DETAIL_EVALUATE(text, __VA_ARGS__), GPUCHECK_DETAIL_SITE(text)), \
      [&](const ::gpucheck::Error& gpucheckError) {                                                        \
        return ::gpucheck::detail::withMessage(gpucheckError, ::gpucheck::detail::textOf(message));        \
      })

// A literal 16 arrives at the function as an int variable, which would draw a warning that the direct call does not.
// clang-format off
#define GPUCHECK_DETAIL_QUIETLY(...) \
  _Pragma("GCC diagnostic push") \
  _Pragma("GCC diagnostic ignored \"-Wconversion\"") \
  _Pragma("GCC diagnostic ignored \"-Wfloat-conversion\"") \
  _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"") \
  __VA_ARGS__ \
  _Pragma("GCC diagnostic pop")
// clang-format on

// The function is named inside a lambda so that overloads, templates and default arguments resolve as usual.
#define GPUCHECK_DETAIL_CALLER(text, fn)                                                          \
  ::gpucheck::detail::callerOf(                                                                   \
      [&](auto&&... gpucheckArgs) {                                                               \
        GPUCHECK_DETAIL_QUIETLY(return fn(static_cast<decltype(gpucheckArgs)>(gpucheckArgs)...);) \
      },                                                                                          \
      text, GPUCHECK_DETAIL_SITE(text))
#define GPUCHECK_DETAIL_NO_ARGS(text, fn) GPUCHECK_DETAIL_CALLER(text, fn)()
#define GPUCHECK_DETAIL_SOME_ARGS(text, fn, ...) GPUCHECK_DETAIL_CALLER(text, fn)(__VA_ARGS__)
#define GPUCHECK_DETAIL_ARGS(text, ...)                                                                        \
  GPUCHECK_DETAIL_SKIPPABLE(text, GPUCHECK_DETAIL_BY_COUNT(GPUCHECK_DETAIL_NO_ARGS, GPUCHECK_DETAIL_SOME_ARGS, \
                                                           GPUCHECK_DETAIL_SOME_ARGS, __VA_ARGS__)(text, __VA_ARGS__))
