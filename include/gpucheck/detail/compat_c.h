/* What compat.h's names do in C. */
#pragma once

#include "../gpucheck.h"

/* checkCudaErrors takes any library's status, and _Generic may name only the enums that are declared where it stands.
 * A vendor's include guard expands to nothing once its header is in, which turns GPUCHECK_DETAIL_PRESENT into a call.
 */
#define GPUCHECK_DETAIL_PRESENT() ~, ~
#define GPUCHECK_DETAIL_THIRD(a, b, chosen, ...) chosen
#define GPUCHECK_DETAIL_CHOOSE(...) GPUCHECK_DETAIL_THIRD(__VA_ARGS__)
#define GPUCHECK_DETAIL_IF_IN(guard, Type, Otherwise) \
  GPUCHECK_DETAIL_CHOOSE(GPUCHECK_DETAIL_PRESENT guard(), Type, Otherwise, ~)

/* clang-format off */
#define GPUCHECK_DETAIL_LIBRARY_OF(...) _Generic((__VA_ARGS__), \
  GPUCHECK_DETAIL_IF_IN(__DRIVER_TYPES_H__, cudaError_t, char(*)[1]): GPUCHECK_LIBRARY_CUDA, \
  GPUCHECK_DETAIL_IF_IN(__cuda_cuda_h__, CUresult, char(*)[2]): GPUCHECK_LIBRARY_DRIVER, \
  GPUCHECK_DETAIL_IF_IN(CUBLAS_API_H_, cublasStatus_t, char(*)[3]): GPUCHECK_LIBRARY_CUBLAS, \
  GPUCHECK_DETAIL_IF_IN(_CUFFT_H_, cufftResult, char(*)[4]): GPUCHECK_LIBRARY_CUFFT, \
  GPUCHECK_DETAIL_IF_IN(CUSPARSE_H_, cusparseStatus_t, char(*)[5]): GPUCHECK_LIBRARY_CUSPARSE, \
  GPUCHECK_DETAIL_IF_IN(CURAND_H_, curandStatus_t, char(*)[6]): GPUCHECK_LIBRARY_CURAND, \
  GPUCHECK_DETAIL_IF_IN(CUSOLVER_COMMON_H_, cusolverStatus_t, char(*)[7]): GPUCHECK_LIBRARY_CUSOLVER, \
  GPUCHECK_DETAIL_IF_IN(__NVRTC_H__, nvrtcResult, char(*)[8]): GPUCHECK_LIBRARY_NVRTC, \
  GPUCHECK_DETAIL_IF_IN(CUDNN_H_, cudnnStatus_t, char(*)[9]): GPUCHECK_LIBRARY_CUDNN, \
  GPUCHECK_DETAIL_IF_IN(NCCL_H_, ncclResult_t, char(*)[10]): GPUCHECK_LIBRARY_NCCL, \
  int: GPUCHECK_LIBRARY_CUDA, \
  default: (GpucheckLibrary)0)
/* clang-format on */

#define GPUCHECK_DETAIL_COMPAT(action, library, text, ...) \
  GPUCHECK_DETAIL_C(GPUCHECK_ACTION_##action, GPUCHECK_LIBRARY_##library, text, __VA_ARGS__)
#define GPUCHECK_DETAIL_COMPAT_STOP(library, text, ...) ((void)GPUCHECK_DETAIL_COMPAT(EXIT, library, text, __VA_ARGS__))
#define GPUCHECK_DETAIL_COMPAT_EXIT GPUCHECK_DETAIL_COMPAT_STOP
#define GPUCHECK_DETAIL_COMPAT_WARN(library, text, ...) GPUCHECK_DETAIL_COMPAT(WARN, library, text, __VA_ARGS__)
#define GPUCHECK_DETAIL_COMPAT_ANY(text, ...) \
  ((void)GPUCHECK_DETAIL_C(GPUCHECK_ACTION_EXIT, GPUCHECK_DETAIL_LIBRARY_OF(__VA_ARGS__), text, __VA_ARGS__))

#define GPUCHECK_DETAIL_COMPAT_LAST(action, message)                                                            \
  ((void)gpucheckDetailCheck(GPUCHECK_ACTION_##action, GPUCHECK_LIBRARY_CUDA, (int)cudaGetLastError(), message, \
                             "cudaGetLastError()", __FILE__, __LINE__, __func__))
/* Not by name: a host-only build may have no stand-in for cudaGetLastError. */
#define GPUCHECK_DETAIL_COMPAT_PENDING() \
  GPUCHECK_DETAIL_COMPAT_STOP(CUDA, "cudaGetLastError()", gpucheckDetailTakePending())
#define GPUCHECK_DETAIL_COMPAT_LAUNCH(text, ...) ((void)(__VA_ARGS__), GPUCHECK_DETAIL_COMPAT_PENDING())
