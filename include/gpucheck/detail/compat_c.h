/* What compat.h's names do in C. */
#pragma once

#include "../gpucheck.h"

#define GPUCHECK_DETAIL_DO_DEFAULT GPUCHECK_DETAIL_DO_EXIT

#define GPUCHECK_DETAIL_NAMED(library, ...) GPUCHECK_LIBRARY_##library
#define GPUCHECK_DETAIL_TYPED(library, ...) GPUCHECK_DETAIL_LIBRARY_OF(GPUCHECK_LIBRARY_##library, __VA_ARGS__)

#define GPUCHECK_DETAIL_PASSES(action, pick, library, text, ...)                                  \
  gpucheckDetailPasses(GPUCHECK_DETAIL_DO_##action, GPUCHECK_DETAIL_##pick(library, __VA_ARGS__), \
                       (gpucheckDetailBeforeCall(text), (int)(__VA_ARGS__)), text, __FILE__, __LINE__, __func__)
#define GPUCHECK_DETAIL_COMPAT(...) ((void)GPUCHECK_DETAIL_PASSES(__VA_ARGS__))
#define GPUCHECK_DETAIL_COMPAT_RETURN(...)                                 \
  {                                                                        \
    if (!GPUCHECK_DETAIL_PASSES(RETURN, __VA_ARGS__)) return EXIT_FAILURE; \
  }

#define GPUCHECK_DETAIL_COMPAT_LAST(action, message)                                                               \
  ((void)gpucheckDetailCheck(GPUCHECK_DETAIL_DO_##action, GPUCHECK_LIBRARY_CUDA, (int)cudaGetLastError(), message, \
                             "cudaGetLastError()", __FILE__, __LINE__, __func__))
/* Not by name: a host-only build may have no stand-in for cudaGetLastError. */
#define GPUCHECK_DETAIL_PENDING() gpucheckDetailTakePending()
#define GPUCHECK_DETAIL_COMPAT_LAUNCH(action, text, ...) \
  ((void)(__VA_ARGS__), GPUCHECK_DETAIL_COMPAT(action, NAMED, CUDA, "cudaGetLastError()", GPUCHECK_DETAIL_PENDING()))
