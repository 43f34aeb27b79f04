/* What the programs of test_crossings.py begin with: stand-ins for the vendors' headers, and a call of each kind. */
#pragma once

/* NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier, modernize-*) */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define __DRIVER_TYPES_H__
#define _CUFFT_H_
#define NV_NPPIDEFS_H
typedef enum { cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation, cudaErrorNotReady = 600 } cudaError_t;
typedef enum { CUFFT_SUCCESS, CUFFT_INVALID_PLAN } cufftResult;
typedef enum { NPP_ERROR = -2, NPP_NO_ERROR = 0, NPP_NO_OPERATION_WARNING = 1 } NppStatus;
typedef enum { FOREIGN_OK, FOREIGN_BAD } Foreign;

#ifdef __cplusplus
extern "C" {
#endif
extern bool failing;
extern int calls;
extern cudaError_t pending;
cudaError_t cudaGetLastError(void);
cudaError_t cudaPeekAtLastError(void);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t runtimeCall(void);
cufftResult fftCall(void);
NppStatus nppCall(void); /* its success is a warning */
Foreign foreignCall(void);
int intCall(void);
void launch(void);
bool boolCall(void);
void* pointerCall(void);
#ifdef __cplusplus
}
#endif

#include <gpucheck/compat.h>

#if defined(__cplusplus) && __cplusplus >= 201703L
#include <any>
#include <optional>
#include <string>
#if __cplusplus > 202002L
#include <gpucheck/expected.hpp>
#endif

enum class Codec { broken, fine };
template <>
struct gpucheck::StatusTraits<Codec> {
  static constexpr const char* library = "codec";
  static constexpr auto success = Codec::fine;
  static constexpr StatusInfo statuses[] = {{Codec::broken, "CODEC_BROKEN", "it is broken"}};
};
inline Codec codecCall() { return ++calls, failing ? Codec::broken : Codec::fine; }

struct ReturnCode {
  static std::error_code onSuccess() { return {}; }
  static std::error_code onFailure(const gpucheck::Error& error) { return error.code(); }
};

struct Greedy {
  template <class T>
  Greedy(T&& /*anything*/) {} /* NOLINT(bugprone-forwarding-reference-overload): the point */
};
#endif
/* NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier, modernize-*) */
