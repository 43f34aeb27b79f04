/* Looks at the macros that compat.h is about to replace, and announces each whose action the project has not chosen.
 * Like compat.h, it has no include guard. */

#include "compat_actions.h"

#undef GPUCHECK_DETAIL_IS_THEIRS
#ifdef GPUCHECK_DETAIL_COMPAT_WAS_INCLUDED
#define GPUCHECK_DETAIL_IS_THEIRS(...) (GPUCHECK_DETAIL_COUNT_MARKS(__VA_ARGS__) == 0)
#else
#define GPUCHECK_DETAIL_COMPAT_WAS_INCLUDED
#define GPUCHECK_DETAIL_IS_THEIRS(...) 1
#endif
#pragma push_macro("GPUCHECK_DETAIL_DROP_IN")
#undef GPUCHECK_DETAIL_DROP_IN
#define GPUCHECK_DETAIL_DROP_IN(...) GPUCHECK_DETAIL_MARK(1)

/* In a PyTorch extension, a CHECK_CUDA that is already there tests a tensor. */
#undef GPUCHECK_DETAIL_CHECK_CUDA_TESTS_TENSORS
#if defined(CHECK_CUDA) && (defined(TORCH_CHECK) || defined(AT_ASSERTM))
#define GPUCHECK_DETAIL_CHECK_CUDA_TESTS_TENSORS 1
#else
#define GPUCHECK_DETAIL_CHECK_CUDA_TESTS_TENSORS 0
#endif

/* NVIDIA's CUDA_RT_CALL and CUFFT_CALL are blocks, which need no semicolon, but only an expression fits between an if
 * and its else. They are expressions wherever a program may rely on that: in C and from C++17 on, with no action
 * chosen, and unless they replace a block. A block has an if and no while. */
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
/* NOLINTBEGIN(readability-identifier-naming) */
#pragma push_macro("if")
#pragma push_macro("while")
#undef if
#undef while
#define if(...) GPUCHECK_DETAIL_MARK(2)
#define while(...) GPUCHECK_DETAIL_MARK(-1000)
#if !defined(GPUCHECK_KEEP_CUDA_RT_CALL) && defined(CUDA_RT_CALL)
#if GPUCHECK_DETAIL_COUNT_MARKS(CUDA_RT_CALL(~)) > 1
#define GPUCHECK_DETAIL_RT_CALL_IS_BLOCK
#endif
#endif
#if !defined(GPUCHECK_KEEP_CUFFT_CALL) && defined(CUFFT_CALL)
#if GPUCHECK_DETAIL_COUNT_MARKS(CUFFT_CALL(~)) > 1
#define GPUCHECK_DETAIL_RT_CALL_IS_BLOCK
#endif
#endif
#pragma pop_macro("while")
#pragma pop_macro("if")
/* NOLINTEND(readability-identifier-naming) */
#ifdef __clang__
#pragma clang diagnostic pop
#endif

#undef GPUCHECK_DETAIL_SHAPE_OF_RT_CALL
#if defined(GPUCHECK_DETAIL_RT_CALL_IS_BLOCK) || defined(GPUCHECK_ACTION_FOR_CUDA_RT_CALL) || \
    (defined(__cplusplus) && __cplusplus < 201703L)
#define GPUCHECK_DETAIL_SHAPE_OF_RT_CALL BLOCK
#else
#define GPUCHECK_DETAIL_SHAPE_OF_RT_CALL VOID
#endif

/* clang keeps quiet about a system header, which is what CMake makes of a package's. A line marker ends that. */
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpedantic"
/* clang-format off */
# 1 "gpucheck/compat.h"
/* clang-format on */
#pragma clang diagnostic pop
#endif

#if !defined(GPUCHECK_ACTION_FOR_CUDA_CHECK) && !defined(GPUCHECK_DETAIL_POLICY_IS_CHOSEN)
#if defined(CUDA_CHECK) && !defined(GPUCHECK_KEEP_CUDA_CHECK) && GPUCHECK_DETAIL_IS_THEIRS(CUDA_CHECK(~))
GPUCHECK_DETAIL_ANNOUNCE("CUDA_CHECK", "CUDA_CHECK", GPUCHECK_DETAIL_DEFAULT_DOES)
#endif
#if defined(CU_CHECK) && !defined(GPUCHECK_KEEP_CU_CHECK) && GPUCHECK_DETAIL_IS_THEIRS(CU_CHECK(~))
GPUCHECK_DETAIL_ANNOUNCE("CU_CHECK", "CUDA_CHECK", GPUCHECK_DETAIL_DEFAULT_DOES)
#endif
#if defined(CUBLAS_CHECK) && !defined(GPUCHECK_KEEP_CUBLAS_CHECK) && GPUCHECK_DETAIL_IS_THEIRS(CUBLAS_CHECK(~))
GPUCHECK_DETAIL_ANNOUNCE("CUBLAS_CHECK", "CUDA_CHECK", GPUCHECK_DETAIL_DEFAULT_DOES)
#endif
#if defined(CUFFT_CHECK) && !defined(GPUCHECK_KEEP_CUFFT_CHECK) && GPUCHECK_DETAIL_IS_THEIRS(CUFFT_CHECK(~))
GPUCHECK_DETAIL_ANNOUNCE("CUFFT_CHECK", "CUDA_CHECK", GPUCHECK_DETAIL_DEFAULT_DOES)
#endif
#if defined(CUSPARSE_CHECK) && !defined(GPUCHECK_KEEP_CUSPARSE_CHECK) && GPUCHECK_DETAIL_IS_THEIRS(CUSPARSE_CHECK(~))
GPUCHECK_DETAIL_ANNOUNCE("CUSPARSE_CHECK", "CUDA_CHECK", GPUCHECK_DETAIL_DEFAULT_DOES)
#endif
#if defined(CURAND_CHECK) && !defined(GPUCHECK_KEEP_CURAND_CHECK) && GPUCHECK_DETAIL_IS_THEIRS(CURAND_CHECK(~))
GPUCHECK_DETAIL_ANNOUNCE("CURAND_CHECK", "CUDA_CHECK", GPUCHECK_DETAIL_DEFAULT_DOES)
#endif
#if defined(CUSOLVER_CHECK) && !defined(GPUCHECK_KEEP_CUSOLVER_CHECK) && GPUCHECK_DETAIL_IS_THEIRS(CUSOLVER_CHECK(~))
GPUCHECK_DETAIL_ANNOUNCE("CUSOLVER_CHECK", "CUDA_CHECK", GPUCHECK_DETAIL_DEFAULT_DOES)
#endif
#if defined(NVRTC_CHECK) && !defined(GPUCHECK_KEEP_NVRTC_CHECK) && GPUCHECK_DETAIL_IS_THEIRS(NVRTC_CHECK(~))
GPUCHECK_DETAIL_ANNOUNCE("NVRTC_CHECK", "CUDA_CHECK", GPUCHECK_DETAIL_DEFAULT_DOES)
#endif
#if defined(CUDNN_CHECK) && !defined(GPUCHECK_KEEP_CUDNN_CHECK) && GPUCHECK_DETAIL_IS_THEIRS(CUDNN_CHECK(~))
GPUCHECK_DETAIL_ANNOUNCE("CUDNN_CHECK", "CUDA_CHECK", GPUCHECK_DETAIL_DEFAULT_DOES)
#endif
#if defined(NCCL_CHECK) && !defined(GPUCHECK_KEEP_NCCL_CHECK) && GPUCHECK_DETAIL_IS_THEIRS(NCCL_CHECK(~))
GPUCHECK_DETAIL_ANNOUNCE("NCCL_CHECK", "CUDA_CHECK", GPUCHECK_DETAIL_DEFAULT_DOES)
#endif
#endif

#if !defined(GPUCHECK_ACTION_FOR_CUDA_CALL) && !defined(GPUCHECK_DETAIL_POLICY_IS_CHOSEN)
#if defined(CUDA_CALL) && !defined(GPUCHECK_KEEP_CUDA_CALL) && GPUCHECK_DETAIL_IS_THEIRS(CUDA_CALL(~))
GPUCHECK_DETAIL_ANNOUNCE("CUDA_CALL", "CUDA_CALL", GPUCHECK_DETAIL_DEFAULT_DOES)
#endif
#if defined(CUDA_CHECK_ERRORS) && !defined(GPUCHECK_KEEP_CUDA_CHECK_ERRORS) && \
    GPUCHECK_DETAIL_IS_THEIRS(CUDA_CHECK_ERRORS())
GPUCHECK_DETAIL_ANNOUNCE("CUDA_CHECK_ERRORS", "CUDA_CALL", GPUCHECK_DETAIL_DEFAULT_DOES)
#endif
#if defined(CUDA_CALL_KERNEL_AND_WAIT) && !defined(GPUCHECK_KEEP_CUDA_CALL_KERNEL_AND_WAIT) && \
    GPUCHECK_DETAIL_IS_THEIRS(CUDA_CALL_KERNEL_AND_WAIT(~))
GPUCHECK_DETAIL_ANNOUNCE("CUDA_CALL_KERNEL_AND_WAIT", "CUDA_CALL", GPUCHECK_DETAIL_DEFAULT_DOES)
#endif
#endif

#ifndef GPUCHECK_ACTION_FOR_checkCudaErrors
#if defined(checkCudaErrors) && !defined(GPUCHECK_KEEP_checkCudaErrors) && GPUCHECK_DETAIL_IS_THEIRS(checkCudaErrors(~))
GPUCHECK_DETAIL_ANNOUNCE("checkCudaErrors", "checkCudaErrors", "exits")
#endif
#if defined(getLastCudaError) && !defined(GPUCHECK_KEEP_getLastCudaError) && \
    GPUCHECK_DETAIL_IS_THEIRS(getLastCudaError(~))
GPUCHECK_DETAIL_ANNOUNCE("getLastCudaError", "checkCudaErrors", "exits")
#endif
#endif

#ifndef GPUCHECK_ACTION_FOR_gpuErrchk
#if defined(gpuErrchk) && !defined(GPUCHECK_KEEP_gpuErrchk) && GPUCHECK_DETAIL_IS_THEIRS(gpuErrchk(~))
GPUCHECK_DETAIL_ANNOUNCE("gpuErrchk", "gpuErrchk", "exits")
#endif
#endif

#ifndef GPUCHECK_ACTION_FOR_CUDA_RT_CALL
#if defined(CUDA_RT_CALL) && !defined(GPUCHECK_KEEP_CUDA_RT_CALL) && GPUCHECK_DETAIL_IS_THEIRS(CUDA_RT_CALL(~))
GPUCHECK_DETAIL_ANNOUNCE("CUDA_RT_CALL", "CUDA_RT_CALL", "continues")
#endif
#if defined(CUFFT_CALL) && !defined(GPUCHECK_KEEP_CUFFT_CALL) && GPUCHECK_DETAIL_IS_THEIRS(CUFFT_CALL(~))
GPUCHECK_DETAIL_ANNOUNCE("CUFFT_CALL", "CUDA_RT_CALL", "continues")
#endif
#endif

#ifndef GPUCHECK_ACTION_FOR_CHECK_CUDA
#if defined(CHECK_CUDA) && !defined(GPUCHECK_KEEP_CHECK_CUDA) && !GPUCHECK_DETAIL_CHECK_CUDA_TESTS_TENSORS && \
    GPUCHECK_DETAIL_IS_THEIRS(CHECK_CUDA(~))
GPUCHECK_DETAIL_ANNOUNCE("CHECK_CUDA", "CHECK_CUDA", GPUCHECK_DETAIL_RETURN_DOES)
#endif
#if defined(CHECK_CUBLAS) && !defined(GPUCHECK_KEEP_CHECK_CUBLAS) && GPUCHECK_DETAIL_IS_THEIRS(CHECK_CUBLAS(~))
GPUCHECK_DETAIL_ANNOUNCE("CHECK_CUBLAS", "CHECK_CUDA", GPUCHECK_DETAIL_RETURN_DOES)
#endif
#if defined(CHECK_CUSPARSE) && !defined(GPUCHECK_KEEP_CHECK_CUSPARSE) && GPUCHECK_DETAIL_IS_THEIRS(CHECK_CUSPARSE(~))
GPUCHECK_DETAIL_ANNOUNCE("CHECK_CUSPARSE", "CHECK_CUDA", GPUCHECK_DETAIL_RETURN_DOES)
#endif
#endif

#pragma pop_macro("GPUCHECK_DETAIL_DROP_IN")
