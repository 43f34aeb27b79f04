/* Turns the value of a GPUCHECK_ACTION_FOR_ define into what compat.h's names expand to. A define that is absent leaves
 * its own name, which stands for the family's usual action. */
#pragma once

#include "config.h"

/* Each row has 1 for #if, the action, and whether it RETURNS from the enclosing function or ACTS in place. */
/* NOLINTBEGIN(readability-identifier-naming): the ends of these names are the user's words */
#define GPUCHECK_DETAIL_ACTION_abort 1, ABORT, ACTS
#define GPUCHECK_DETAIL_ACTION_exit 1, EXIT, ACTS
#define GPUCHECK_DETAIL_ACTION_warn 1, WARN, ACTS
#define GPUCHECK_DETAIL_ACTION_return 1, WARN, RETURNS
#ifdef __cpp_exceptions
#define GPUCHECK_DETAIL_ACTION_throw 1, THROW, ACTS
#endif
#define GPUCHECK_DETAIL_ACTION_GPUCHECK_ACTION_FOR_CUDA_CHECK 1, DEFAULT, ACTS
#define GPUCHECK_DETAIL_ACTION_GPUCHECK_ACTION_FOR_CUDA_CALL 1, DEFAULT, ACTS
#define GPUCHECK_DETAIL_ACTION_GPUCHECK_ACTION_FOR_checkCudaErrors 1, EXIT, ACTS
#define GPUCHECK_DETAIL_ACTION_GPUCHECK_ACTION_FOR_gpuErrchk 1, EXIT, ACTS
#define GPUCHECK_DETAIL_ACTION_GPUCHECK_ACTION_FOR_CUDA_RT_CALL 1, WARN, ACTS
#define GPUCHECK_DETAIL_ACTION_GPUCHECK_ACTION_FOR_CHECK_CUDA 1, WARN, RETURNS
/* NOLINTEND(readability-identifier-naming) */

#define GPUCHECK_DETAIL_ROW_OF(choice) GPUCHECK_DETAIL_PASTE(GPUCHECK_DETAIL_ACTION_, choice)
#define GPUCHECK_DETAIL_APPLY(macro, ...) macro(__VA_ARGS__)
#define GPUCHECK_DETAIL_FIRST(first, ...) first
#define GPUCHECK_DETAIL_IS_ACTION(choice) \
  GPUCHECK_DETAIL_APPLY(GPUCHECK_DETAIL_FIRST, GPUCHECK_DETAIL_ROW_OF(choice), ~)

/* A name of some shape, under a family's choice. The call has been expanded by the time it gets here, so a check
 * within it does not meet a macro that is already in use. */
#define GPUCHECK_DETAIL_DROP_IN(shape, choice, ...) \
  GPUCHECK_DETAIL_APPLY(GPUCHECK_DETAIL_DISPATCH, shape, GPUCHECK_DETAIL_ROW_OF(choice), __VA_ARGS__)
#define GPUCHECK_DETAIL_DISPATCH(shape, isAction, action, how, ...) \
  GPUCHECK_DETAIL_##shape##_THAT_##how(action, __VA_ARGS__)

/* An expression needs its semicolon, and fits before an else. With a block the semicolon is optional. */
#define GPUCHECK_DETAIL_EXPRESSION_THAT_ACTS GPUCHECK_DETAIL_COMPAT
#define GPUCHECK_DETAIL_EXPRESSION_THAT_RETURNS(action, ...) \
  do GPUCHECK_DETAIL_COMPAT_RETURN(__VA_ARGS__) while (0)
#define GPUCHECK_DETAIL_BLOCK_THAT_ACTS(...) \
  {                                          \
    GPUCHECK_DETAIL_COMPAT(__VA_ARGS__);     \
  }
#define GPUCHECK_DETAIL_BLOCK_THAT_RETURNS(action, ...) GPUCHECK_DETAIL_COMPAT_RETURN(__VA_ARGS__)
#ifdef __cplusplus
#define GPUCHECK_DETAIL_VOID_THAT_ACTS(...) static_cast<void>(GPUCHECK_DETAIL_COMPAT(__VA_ARGS__))
#else
#define GPUCHECK_DETAIL_VOID_THAT_ACTS GPUCHECK_DETAIL_COMPAT
#endif

#define GPUCHECK_DETAIL_LAST_THAT_ACTS GPUCHECK_DETAIL_COMPAT_LAST
#define GPUCHECK_DETAIL_LAST_THAT_RETURNS(action, message) \
  GPUCHECK_DETAIL_EXPRESSION_THAT_RETURNS(action, NAMED, CUDA, "cudaGetLastError() after " #message, cudaGetLastError())

#define GPUCHECK_DETAIL_KERNEL_THAT_ACTS(action, text, ...)  \
  (GPUCHECK_DETAIL_COMPAT_LAUNCH(action, text, __VA_ARGS__), \
   GPUCHECK_DETAIL_COMPAT(action, NAMED, CUDA, "cudaDeviceSynchronize()", cudaDeviceSynchronize()))
#define GPUCHECK_DETAIL_KERNEL_THAT_RETURNS(action, text, ...)                                     \
  do {                                                                                             \
    __VA_ARGS__;                                                                                   \
    GPUCHECK_DETAIL_COMPAT_RETURN(NAMED, CUDA, text, GPUCHECK_DETAIL_PENDING())                    \
    GPUCHECK_DETAIL_COMPAT_RETURN(NAMED, CUDA, "cudaDeviceSynchronize()", cudaDeviceSynchronize()) \
  } while (0)

#if !GPUCHECK_DETAIL_IS_ACTION(GPUCHECK_ACTION_FOR_CUDA_CHECK) ||      \
    !GPUCHECK_DETAIL_IS_ACTION(GPUCHECK_ACTION_FOR_CUDA_CALL) ||       \
    !GPUCHECK_DETAIL_IS_ACTION(GPUCHECK_ACTION_FOR_checkCudaErrors) || \
    !GPUCHECK_DETAIL_IS_ACTION(GPUCHECK_ACTION_FOR_gpuErrchk) ||       \
    !GPUCHECK_DETAIL_IS_ACTION(GPUCHECK_ACTION_FOR_CUDA_RT_CALL) ||    \
    !GPUCHECK_DETAIL_IS_ACTION(GPUCHECK_ACTION_FOR_CHECK_CUDA)
#error "gpucheck: a GPUCHECK_ACTION_FOR_ define must be abort, exit, warn, return or, in C++ with exceptions, throw."
#endif

/* Adds up the marks in the expansion of a macro, for #if. Whatever else it expands to is dropped. */
#define GPUCHECK_DETAIL_DROP(...) 0
#define GPUCHECK_DETAIL_LATER()
#define GPUCHECK_DETAIL_COUNT_MARKS(...) (GPUCHECK_DETAIL_DROP(__VA_ARGS__))
#define GPUCHECK_DETAIL_MARK(weight) ) + (weight) + GPUCHECK_DETAIL_DROP GPUCHECK_DETAIL_LATER()(

/* A message, since -Werror would make an error of a warning. */
#define GPUCHECK_DETAIL_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define GPUCHECK_DETAIL_ANNOUNCE(name, family, does)                                                    \
  GPUCHECK_DETAIL_PRAGMA(message("gpucheck replaces your " name ": on failure it now reports and " does \
                                 ". Define GPUCHECK_ACTION_FOR_" family                                 \
                                 " as throw, abort, exit, warn or return, or GPUCHECK_KEEP_" name " to keep yours."))

#ifndef __cplusplus
#define GPUCHECK_DETAIL_DEFAULT_DOES "exits"
#define GPUCHECK_DETAIL_RETURN_DOES "returns EXIT_FAILURE whatever the function's type, which as a bool is true"
#else
#ifdef __cpp_exceptions
#define GPUCHECK_DETAIL_DEFAULT_DOES "throws"
#else
#define GPUCHECK_DETAIL_DEFAULT_DOES "aborts"
#endif
#define GPUCHECK_DETAIL_RETURN_DOES "returns EXIT_FAILURE from a function that returns an integer, or else exits"
#endif
