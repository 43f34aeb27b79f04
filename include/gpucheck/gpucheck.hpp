// gpucheck: checks for CUDA and its libraries. Include this, before or after the vendors' headers.
//
// A check evaluates its call exactly once, in every build mode. It takes any library's status, a form (forms.hpp), or
// an expected that holds an Error.
#pragma once

#if __cplusplus < 201703L
#error "gpucheck: gpucheck.hpp needs C++17. Add -std=c++17, or use compat.h or gpucheck.h, which work from C++11."
// So that the checks add no errors of their own.
#define GPUCHECK_DETAIL_CHECK(...) true
#define GPUCHECK_DETAIL_TRY(...)
#define GPUCHECK_DETAIL_CHECK_FORM(...)
#define GPUCHECK_ASSERT(...)
#else
#include "assert.hpp"
#include "error.hpp"
#include "forms.hpp"
#include "functions.hpp"
#include "policy.hpp"
#include "report.hpp"
#include "status.hpp"
#endif

// Each macro quotes the call itself. One level further down, cublasCreate(NULL) would read cublasCreate_v2(__null).

/// Under the default policy: GPUCHECK_POLICY if defined, otherwise Throw, or Abort when exceptions are off.
#define GPUCHECK(...) GPUCHECK_DETAIL_CHECK(GPUCHECK_DETAIL_DEFAULT, #__VA_ARGS__, __VA_ARGS__)
#define GPUCHECK_THROW(...) GPUCHECK_DETAIL_CHECK(::gpucheck::Throw, #__VA_ARGS__, __VA_ARGS__)
#define GPUCHECK_ABORT(...) GPUCHECK_DETAIL_CHECK(::gpucheck::Abort, #__VA_ARGS__, __VA_ARGS__)
#define GPUCHECK_EXIT(...) GPUCHECK_DETAIL_CHECK(::gpucheck::Exit, #__VA_ARGS__, __VA_ARGS__)
/// Never throws, so it suits destructors. True on success.
#define GPUCHECK_WARN(...) GPUCHECK_DETAIL_CHECK(::gpucheck::Warn, #__VA_ARGS__, __VA_ARGS__)
#define GPUCHECK_WITH(Policy, ...) GPUCHECK_DETAIL_CHECK(Policy, #__VA_ARGS__, __VA_ARGS__)

/// Returns the Error from the enclosing function, whose result is an Expected or a CudaExpected.
#define GPUCHECK_TRY(...) GPUCHECK_DETAIL_TRY(GPUCHECK_DETAIL_UNIQUE(__COUNTER__), #__VA_ARGS__, __VA_ARGS__)
/// The same for an Expected<T>, and yields its T otherwise: `auto plan = GPUCHECK_TRY_VALUE(makePlan(n));`.
#define GPUCHECK_TRY_VALUE(...) GPUCHECK_DETAIL_TRY_VALUE(GPUCHECK_DETAIL_UNIQUE(__COUNTER__), __VA_ARGS__)

/// GPUCHECK_LAUNCHED, GPUCHECK_NOTED and GPUCHECK_ARGS under the default policy.
#define GPUCHECK_LAUNCH(...) GPUCHECK_DETAIL_CHECK_FORM(GPUCHECK_DETAIL_LAUNCHED(#__VA_ARGS__, __VA_ARGS__))
#define GPUCHECK_MSG(message, ...) \
  GPUCHECK_DETAIL_CHECK_FORM(GPUCHECK_DETAIL_NOTED(#__VA_ARGS__, (message), __VA_ARGS__))
#define GPUCHECK_CALL(...) GPUCHECK_DETAIL_CHECK_FORM(GPUCHECK_DETAIL_ARGS(#__VA_ARGS__, __VA_ARGS__))
