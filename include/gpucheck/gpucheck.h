/* The C API. A C enum carries no usable type, so the caller names the library: GPUCHECK_LIBRARY_CUBLAS and so on. */
#pragma once

#include "detail/config.h"
#include "detail/hooks.h"
#include "detail/runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using): C reads this too */
typedef enum GpucheckLibrary GpucheckLibrary;

typedef enum GpucheckAction {
  GPUCHECK_ACTION_WARN = 0,  /* report and return, as gpucheck::Warn does */
  GPUCHECK_ACTION_ABORT = 1, /* report, end the MPI job if there is one, and abort */
  GPUCHECK_ACTION_EXIT = 2   /* the same, with exit(EXIT_FAILURE) */
} GpucheckAction;

typedef void (*GpucheckAbortHook)(int exitCode);
/* NOLINTEND(modernize-use-using) */

/* The vendor's spelling of a status, and a sentence about it. Never null. */
GPUCHECK_DETAIL_API const char* gpucheckName(GpucheckLibrary library, int status);
GPUCHECK_DETAIL_API const char* gpucheckDescribe(GpucheckLibrary library, int status);

/* As gpucheck::setAbortHook. */
GPUCHECK_DETAIL_API GpucheckAbortHook gpucheckSetAbortHook(GpucheckAbortHook hook);

GPUCHECK_DETAIL_API void gpucheckDetailFail(GpucheckAction action, int library, int status, int runtimeVersion,
                                            const char* message, const char* expression, const char* file, int line,
                                            const char* function);

#ifdef __cplusplus
}
#endif

/* NOLINTBEGIN(readability-implicit-bool-conversion): C reads this too */
static inline int gpucheckDetailCheck(GpucheckAction action, int library, int status, const char* message,
                                      const char* expression, const char* file, int line, const char* function) {
  int runtimeVersion = 0;
  if (status == 0) return 1;
  if (library == GPUCHECK_LIBRARY_CUDA) {
    runtimeVersion = gpucheckDetailRuntimeVersionFor(status);
    gpucheckDetailClearPending(status);
  }
  gpucheckDetailFail(action, library, status, runtimeVersion, message, expression, file, line, function);
  return 0;
}

/* Returns 1 if `status` is success. Otherwise it diagnoses, reports and acts, and returns 0 if it returns. `operation`
 * says what was being done. Any of the strings may be null. */
static GPUCHECK_DETAIL_INLINE int gpucheckStatus(GpucheckAction action, GpucheckLibrary library, int status,
                                                 const char* operation, const char* file, int line,
                                                 const char* function) {
  return status == 0 || gpucheckDetailCheck(action, (int)library, status, "", operation, file, line, function);
}
/* NOLINTEND(readability-implicit-bool-conversion) */

/* gpucheckStatus with the call's text and place: GPUCHECK_C(GPUCHECK_ACTION_ABORT, GPUCHECK_LIBRARY_CUDA, call). */
#define GPUCHECK_C(action, library, ...) GPUCHECK_DETAIL_C(action, library, #__VA_ARGS__, __VA_ARGS__)
#define GPUCHECK_DETAIL_C(action, library, text, ...)                                                             \
  gpucheckStatus(action, library, (gpucheckDetailBeforeCall(text), (int)(__VA_ARGS__)), text, __FILE__, __LINE__, \
                 __func__)
