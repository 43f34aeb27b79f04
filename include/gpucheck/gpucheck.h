/* The C API, which C++ of any standard can use too. */
#pragma once

#include "detail/config.h"
#include "detail/hooks.h"
#include "detail/library_of.h"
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

/* It lives until the handler returns, and no string is null. Later releases may add members at the end. */
typedef struct GpucheckReport {
  const char* text;  /* without colour or a final newline */
  const char* json;  /* one line */
  const char* cause; /* the JSON word, such as "out_of_memory" */
  const char* file;
  int line;
  int library; /* a GpucheckLibrary, or 0 */
  int status;
} GpucheckReport;

typedef void (*GpucheckReportHandler)(const GpucheckReport* report, void* user);
/* NOLINTEND(modernize-use-using) */

/* The vendor's spelling of a status, and a sentence about it. Never null. */
GPUCHECK_DETAIL_API const char* gpucheckName(GpucheckLibrary library, int status);
GPUCHECK_DETAIL_API const char* gpucheckDescribe(GpucheckLibrary library, int status);

/* As gpucheck::setAbortHook. */
GPUCHECK_DETAIL_API GpucheckAbortHook gpucheckSetAbortHook(GpucheckAbortHook hook);

/* As gpucheck::setReportHandler. A null handler sends reports to stderr again. */
GPUCHECK_DETAIL_API void gpucheckSetReportHandler(GpucheckReportHandler handler, void* user);

enum GpucheckDetailAction {
  GPUCHECK_DETAIL_DO_WARN,
  GPUCHECK_DETAIL_DO_ABORT,
  GPUCHECK_DETAIL_DO_EXIT,
  GPUCHECK_DETAIL_DO_THROW,
  GPUCHECK_DETAIL_DO_EXPLAIN,
  GPUCHECK_DETAIL_DO_RETURN /* warn, for a macro that will return EXIT_FAILURE as a type that it cannot see */
};

GPUCHECK_DETAIL_API void gpucheckDetailAct(enum GpucheckDetailAction action, int library, int status,
                                           int runtimeVersion, const char* message, const char* expression,
                                           const char* file, int line, const char* function);

#ifdef __cplusplus
}
#endif

#ifdef __cplusplus
#define GPUCHECK_DETAIL_INT(...) ::gpucheck::detail::asInt((__VA_ARGS__))

extern "C++" {
GPUCHECK_DETAIL_BEGIN

// A cast in the macro would draw -Wuseless-cast for an int.
template <class S>
GPUCHECK_DETAIL_INLINE int asInt(const S& status) {
  return static_cast<int>(status);
}

GPUCHECK_DETAIL_END
}
#else
#define GPUCHECK_DETAIL_INT(...) ((int)(__VA_ARGS__))
#endif

/* NOLINTBEGIN(readability-implicit-bool-conversion): C reads this too */
static inline int gpucheckDetailCheck(enum GpucheckDetailAction action, int library, int status, const char* message,
                                      const char* expression, const char* file, int line, const char* function) {
  int runtimeVersion = 0;
  if (status == 0) return 1;
  if (library == GPUCHECK_LIBRARY_CUDA) {
    runtimeVersion = gpucheckDetailRuntimeVersionFor(status);
    if (action != GPUCHECK_DETAIL_DO_EXPLAIN) gpucheckDetailClearPending(status);
  }
  gpucheckDetailAct(action, library, status, runtimeVersion, message, expression, file, line, function);
  return 0;
}

static GPUCHECK_DETAIL_INLINE int gpucheckDetailPasses(enum GpucheckDetailAction action, int library, int status,
                                                       const char* expression, const char* file, int line,
                                                       const char* function) {
  return status == 0 || gpucheckDetailCheck(action, library, status, "", expression, file, line, function);
}

static GPUCHECK_DETAIL_INLINE enum GpucheckDetailAction gpucheckDetailActionOf(GpucheckAction action) {
  if (action == GPUCHECK_ACTION_WARN) return GPUCHECK_DETAIL_DO_WARN;
  return action == GPUCHECK_ACTION_EXIT ? GPUCHECK_DETAIL_DO_EXIT : GPUCHECK_DETAIL_DO_ABORT;
}

/* Returns 1 if `status` is success. Otherwise it diagnoses, reports and acts, and returns 0 if it returns. `operation`
 * says what was being done. Any of the strings may be null. */
static GPUCHECK_DETAIL_INLINE int gpucheckStatus(GpucheckAction action, GpucheckLibrary library, int status,
                                                 const char* operation, const char* file, int line,
                                                 const char* function) {
  if (library == GPUCHECK_LIBRARY_NPP && status > 0) return 1; /* a warning */
  return gpucheckDetailPasses(gpucheckDetailActionOf(action), GPUCHECK_DETAIL_INT(library), status, operation, file,
                              line, function);
}
/* NOLINTEND(readability-implicit-bool-conversion) */

/* gpucheckStatus with the call's text and place: GPUCHECK_C(GPUCHECK_ACTION_ABORT, GPUCHECK_LIBRARY_CUDA, call). */
#define GPUCHECK_C(action, library, ...)                                                                      \
  gpucheckStatus(action, library, (gpucheckDetailBeforeCall(#__VA_ARGS__), GPUCHECK_DETAIL_INT(__VA_ARGS__)), \
                 #__VA_ARGS__, __FILE__, __LINE__, __func__)

/* For a check macro of your own, in place of its fprintf: reports a failed status and does nothing else. The status's
 * type picks the library. `text` is the call as written. */
#define GPUCHECK_EXPLAIN(status, text) GPUCHECK_DETAIL_EXPLAIN(status, text, __FILE__, __LINE__, __func__)
/* The same, for a function that is given the place. */
#define GPUCHECK_EXPLAIN_AT(status, text, file, line) GPUCHECK_DETAIL_EXPLAIN(status, text, file, line, "")

#ifndef __cplusplus
#define GPUCHECK_DETAIL_EXPLAIN(status, ...)                                                                    \
  ((void)gpucheckDetailPasses(GPUCHECK_DETAIL_DO_EXPLAIN, GPUCHECK_DETAIL_LIBRARY_OF(0, status), (int)(status), \
                              __VA_ARGS__))
#else
#define GPUCHECK_DETAIL_EXPLAIN ::gpucheck::detail::explainStatus

extern "C++" {
GPUCHECK_DETAIL_BEGIN

#if __cplusplus >= 201103L
template <class S>
GPUCHECK_DETAIL_INLINE void explainStatus(S status, const char* text, const char* file, int line,
                                          const char* function) {
  gpucheckDetailPasses(GPUCHECK_DETAIL_DO_EXPLAIN, libraryOfStatus(0, status), asInt(status), text, file, line,
                       function);
}
#endif

GPUCHECK_DETAIL_END
}
#endif
