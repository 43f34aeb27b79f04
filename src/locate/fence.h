/* With dumps on, the driver reports a fault late, and a wait for the GPU can succeed first. These close that window.
 *
 * It is C because it is also preloaded into other programs, which may bring a C++ runtime of their own. */
#pragma once

#include <stdbool.h> /* NOLINT(modernize-deprecated-headers) */

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-redundant-void-arg) */
/* Returns once any dump that the current context has begun is complete, and says whether there may be one. It looks at
 * most every 2 ms: on an H100 a fault holds its kernel up for 5 ms, so none can hide in a shorter gap. If the caller
 * has just waited for the whole device, nothing but a fault can delay the look, and it is more patient. */
bool gpucheckFence(bool deviceIsIdle);

/* Waits up to two seconds for the work of each context, then fences. Returns a fault's code if one has surfaced. */
int gpucheckDrain(void);

/* Waits up to two seconds for a fault to surface in the current context, and returns its code or 0. */
int gpucheckAwaitFault(void);

/* Runs `function` when this thread ends or calls exit: in the latter case, before the driver shuts down. */
void gpucheckAtThreadExit(void (*function)(void*));
/* NOLINTEND(modernize-redundant-void-arg) */

#ifdef __cplusplus
}
#endif
