/* Familiar check macros with gpucheck's reports, for C11 and C++. This is the only header with unprefixed names.
 *
 * It takes over names that are already defined. To keep one of your own, define GPUCHECK_KEEP_ and that name first. It
 * has no include guard, so that including it again takes the names back from a header that came in between. */

#include <stdlib.h> /* NOLINT(modernize-deprecated-headers): C reads this too */

#ifdef __cplusplus
#include "detail/compat.hpp"
#else
#include "detail/compat_c.h"
#endif

/* The default policy; in C, report and exit. */
#ifndef GPUCHECK_KEEP_CUDA_CHECK
#undef CUDA_CHECK
#define CUDA_CHECK(...) GPUCHECK_DETAIL_COMPAT_STOP(CUDA, #__VA_ARGS__, __VA_ARGS__)
#endif
#ifndef GPUCHECK_KEEP_CU_CHECK
#undef CU_CHECK
#define CU_CHECK(...) GPUCHECK_DETAIL_COMPAT_STOP(DRIVER, #__VA_ARGS__, __VA_ARGS__)
#endif
#ifndef GPUCHECK_KEEP_CUBLAS_CHECK
#undef CUBLAS_CHECK
#define CUBLAS_CHECK(...) GPUCHECK_DETAIL_COMPAT_STOP(CUBLAS, #__VA_ARGS__, __VA_ARGS__)
#endif
#ifndef GPUCHECK_KEEP_CUFFT_CHECK
#undef CUFFT_CHECK
#define CUFFT_CHECK(...) GPUCHECK_DETAIL_COMPAT_STOP(CUFFT, #__VA_ARGS__, __VA_ARGS__)
#endif
#ifndef GPUCHECK_KEEP_CUSPARSE_CHECK
#undef CUSPARSE_CHECK
#define CUSPARSE_CHECK(...) GPUCHECK_DETAIL_COMPAT_STOP(CUSPARSE, #__VA_ARGS__, __VA_ARGS__)
#endif
#ifndef GPUCHECK_KEEP_CURAND_CHECK
#undef CURAND_CHECK
#define CURAND_CHECK(...) GPUCHECK_DETAIL_COMPAT_STOP(CURAND, #__VA_ARGS__, __VA_ARGS__)
#endif
#ifndef GPUCHECK_KEEP_CUSOLVER_CHECK
#undef CUSOLVER_CHECK
#define CUSOLVER_CHECK(...) GPUCHECK_DETAIL_COMPAT_STOP(CUSOLVER, #__VA_ARGS__, __VA_ARGS__)
#endif
#ifndef GPUCHECK_KEEP_NVRTC_CHECK
#undef NVRTC_CHECK
#define NVRTC_CHECK(...) GPUCHECK_DETAIL_COMPAT_STOP(NVRTC, #__VA_ARGS__, __VA_ARGS__)
#endif
#ifndef GPUCHECK_KEEP_CUDNN_CHECK
#undef CUDNN_CHECK
#define CUDNN_CHECK(...) GPUCHECK_DETAIL_COMPAT_STOP(CUDNN, #__VA_ARGS__, __VA_ARGS__)
#endif
#ifndef GPUCHECK_KEEP_NCCL_CHECK
#undef NCCL_CHECK
#define NCCL_CHECK(...) GPUCHECK_DETAIL_COMPAT_STOP(NCCL, #__VA_ARGS__, __VA_ARGS__)
#endif
#ifndef GPUCHECK_KEEP_CUDA_CALL
#undef CUDA_CALL
#define CUDA_CALL(...) GPUCHECK_DETAIL_COMPAT_STOP(CUDA, #__VA_ARGS__, __VA_ARGS__)
#endif

/* Report and exit(EXIT_FAILURE). */
#ifndef GPUCHECK_KEEP_checkCudaErrors
#undef checkCudaErrors
#define checkCudaErrors(...) GPUCHECK_DETAIL_COMPAT_ANY(#__VA_ARGS__, __VA_ARGS__)
#endif
#ifndef GPUCHECK_KEEP_getLastCudaError
#undef getLastCudaError
#define getLastCudaError(message) GPUCHECK_DETAIL_COMPAT_LAST(EXIT, message)
#endif
#ifndef GPUCHECK_KEEP_gpuErrchk
#undef gpuErrchk
#define gpuErrchk(...)                                            \
  {                                                               \
    GPUCHECK_DETAIL_COMPAT_EXIT(CUDA, #__VA_ARGS__, __VA_ARGS__); \
  }
#endif

/* Report and continue. */
#ifndef GPUCHECK_KEEP_printLastCudaError
#undef printLastCudaError
#define printLastCudaError(message) GPUCHECK_DETAIL_COMPAT_LAST(WARN, message)
#endif
#ifndef GPUCHECK_KEEP_CUFFT_CALL
#undef CUFFT_CALL
#define CUFFT_CALL(...) ((void)GPUCHECK_DETAIL_COMPAT_WARN(CUFFT, #__VA_ARGS__, __VA_ARGS__))
#endif
#ifndef GPUCHECK_KEEP_CUDA_RT_CALL
#undef CUDA_RT_CALL
#define CUDA_RT_CALL(...) ((void)GPUCHECK_DETAIL_COMPAT_WARN(CUDA, #__VA_ARGS__, __VA_ARGS__))
#endif

/* Report, and return EXIT_FAILURE from the enclosing function. The semicolon is optional. */
#ifndef GPUCHECK_KEEP_CHECK_CUDA
#undef CHECK_CUDA
#define CHECK_CUDA(...)                                                                     \
  {                                                                                         \
    if (!GPUCHECK_DETAIL_COMPAT_WARN(CUDA, #__VA_ARGS__, __VA_ARGS__)) return EXIT_FAILURE; \
  }
#endif
#ifndef GPUCHECK_KEEP_CHECK_CUBLAS
#undef CHECK_CUBLAS
#define CHECK_CUBLAS(...)                                                                     \
  {                                                                                           \
    if (!GPUCHECK_DETAIL_COMPAT_WARN(CUBLAS, #__VA_ARGS__, __VA_ARGS__)) return EXIT_FAILURE; \
  }
#endif
#ifndef GPUCHECK_KEEP_CHECK_CUSPARSE
#undef CHECK_CUSPARSE
#define CHECK_CUSPARSE(...)                                                                     \
  {                                                                                             \
    if (!GPUCHECK_DETAIL_COMPAT_WARN(CUSPARSE, #__VA_ARGS__, __VA_ARGS__)) return EXIT_FAILURE; \
  }
#endif

/* ecuda's. */
#ifndef GPUCHECK_KEEP_CUDA_CHECK_ERRORS
#undef CUDA_CHECK_ERRORS
#define CUDA_CHECK_ERRORS() GPUCHECK_DETAIL_COMPAT_PENDING()
#endif
#ifndef GPUCHECK_KEEP_CUDA_CALL_KERNEL_AND_WAIT
#undef CUDA_CALL_KERNEL_AND_WAIT
#define CUDA_CALL_KERNEL_AND_WAIT(...)                       \
  (GPUCHECK_DETAIL_COMPAT_LAUNCH(#__VA_ARGS__, __VA_ARGS__), \
   GPUCHECK_DETAIL_COMPAT_STOP(CUDA, "cudaDeviceSynchronize()", cudaDeviceSynchronize()))
#endif
#ifndef GPUCHECK_KEEP_EXCEPTION_MSG
#undef EXCEPTION_MSG
#define EXCEPTION_MSG(text) __FILE__ ":" GPUCHECK_DETAIL_STRING(__LINE__) " " text
#endif
