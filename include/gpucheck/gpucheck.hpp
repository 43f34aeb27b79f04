// gpucheck: checks for CUDA and its libraries. Include this, before or after the vendors' headers.
//
// A check evaluates its call exactly once, in every build mode. It takes any library's status, a form (forms.hpp), or
// an expected that holds an Error.
#pragma once

#include "assert.hpp"
#include "error.hpp"
#include "forms.hpp"
#include "functions.hpp"
#include "policy.hpp"
#include "report.hpp"
#include "status.hpp"

// Each macro quotes the call itself. One level further down, cublasCreate(NULL) would read cublasCreate_v2(__null).

/// Under the default policy: GPUCHECK_POLICY if defined, otherwise Throw, or Abort when exceptions are off.
#define GPUCHECK(...) GPUCHECK_DETAIL_CHECK(GPUCHECK_DETAIL_DEFAULT, #__VA_ARGS__, __VA_ARGS__)
#define GPUCHECK_THROW(...) GPUCHECK_DETAIL_CHECK(::gpucheck::Throw, #__VA_ARGS__, __VA_ARGS__)
#define GPUCHECK_ABORT(...) GPUCHECK_DETAIL_CHECK(::gpucheck::Abort, #__VA_ARGS__, __VA_ARGS__)
/// Never throws, so it suits destructors. True on success.
#define GPUCHECK_WARN(...) GPUCHECK_DETAIL_CHECK(::gpucheck::Warn, #__VA_ARGS__, __VA_ARGS__)
#define GPUCHECK_WITH(Policy, ...) GPUCHECK_DETAIL_CHECK(Policy, #__VA_ARGS__, __VA_ARGS__)

/// Returns the Error from the enclosing function, whose result is an Expected or a CudaExpected.
#define GPUCHECK_TRY(...) GPUCHECK_DETAIL_TRY(GPUCHECK_DETAIL_UNIQUE(__COUNTER__), #__VA_ARGS__, __VA_ARGS__)

/// GPUCHECK_LAUNCHED, GPUCHECK_NOTED and GPUCHECK_ARGS under the default policy.
#define GPUCHECK_LAUNCH(...) GPUCHECK_DETAIL_CHECK_FORM(GPUCHECK_DETAIL_LAUNCHED(#__VA_ARGS__, __VA_ARGS__))
#define GPUCHECK_MSG(message, ...) \
  GPUCHECK_DETAIL_CHECK_FORM(GPUCHECK_DETAIL_NOTED(#__VA_ARGS__, (message), __VA_ARGS__))
#define GPUCHECK_CALL(...) GPUCHECK_DETAIL_CHECK_FORM(GPUCHECK_DETAIL_ARGS(#__VA_ARGS__, __VA_ARGS__))

// These forms bring their own location.
#define GPUCHECK_DETAIL_CHECK_FORM(...) ::gpucheck::detail::check<GPUCHECK_DETAIL_DEFAULT>(__VA_ARGS__, 0, "", "")
