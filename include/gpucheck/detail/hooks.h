/* The few calls that need work on the success path. They are picked by the text of the call, a literal, so the
 * optimiser removes these tests from every check. */
#pragma once

#include "config.h"

#ifdef __cplusplus
extern "C" {
#endif
/* NOLINTBEGIN(modernize-redundant-void-arg, readability-implicit-bool-conversion): C reads this too */
GPUCHECK_DETAIL_API void gpucheckDetailForgetCudnnMessage(void);
/* These two are in gpucheck-locate, whose packages define GPUCHECK_WITH_LOCATE. They return a fault's code, or 0. */
GPUCHECK_DETAIL_API int gpucheckDetailAwaitLateFault(int deviceIsIdle);
GPUCHECK_DETAIL_API int gpucheckDetailDrainDevices(void);
#ifdef __cplusplus
}
#endif

static GPUCHECK_DETAIL_INLINE void gpucheckDetailBeforeCall(const char* text) {
  /* cuDNN keeps its last message until someone reads it, and many of its failures write none. */
  if (__builtin_strncmp(text, "cudnn", sizeof "cudnn" - 1) == 0) gpucheckDetailForgetCudnnMessage();
#ifdef GPUCHECK_WITH_LOCATE
  /* The driver deadlocks if a context is destroyed between a fault and its dump. */
  if (__builtin_strstr(text, "DeviceReset") || __builtin_strstr(text, "PrimaryCtxReset") ||
      __builtin_strstr(text, "PrimaryCtxRelease") || __builtin_strstr(text, "CtxDestroy"))
    gpucheckDetailDrainDevices();
#endif
}

/* Takes a runtime or driver status. With dumps on, a call that waits for the GPU can succeed after a fault. An empty
 * text stands for a call that the check cannot see. */
static GPUCHECK_DETAIL_INLINE int gpucheckDetailAfterCall(int status, const char* text) {
#ifdef GPUCHECK_WITH_LOCATE
  if (status == 0 && (!*text || __builtin_strstr(text, "Synchronize") ||
                      (__builtin_strstr(text, "Memcpy") && !__builtin_strstr(text, "Async"))))
    return gpucheckDetailAwaitLateFault(__builtin_strstr(text, "DeviceSynchronize") ||
                                        __builtin_strstr(text, "CtxSynchronize"));
#endif
  (void)text;
  return status;
}
/* NOLINTEND(modernize-redundant-void-arg, readability-implicit-bool-conversion) */
