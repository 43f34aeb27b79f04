/* What the C and C++ headers share: attributes, library numbers and preprocessor helpers. */
#pragma once

#include "../version.h"

#define GPUCHECK_DETAIL_API __attribute__((visibility("default")))
/* g++ would make an inline variable a unique symbol, and a plugin that has one can never be unloaded. */
#define GPUCHECK_DETAIL_HIDDEN __attribute__((visibility("hidden")))
#define GPUCHECK_DETAIL_INLINE __attribute__((always_inline)) inline
#define GPUCHECK_DETAIL_COLD __attribute__((cold, noinline))
#define GPUCHECK_DETAIL_UNLIKELY(condition) __builtin_expect(condition, 0)

#define GPUCHECK_DETAIL_QUOTE(text) #text
#define GPUCHECK_DETAIL_STRING(macro) GPUCHECK_DETAIL_QUOTE(macro)

/* Names a library where no type can: in C and Fortran. The numbers never change. */
enum GpucheckLibrary {
  GPUCHECK_LIBRARY_CUDA = 1,
  GPUCHECK_LIBRARY_DRIVER = 2,
  GPUCHECK_LIBRARY_CUBLAS = 3,
  GPUCHECK_LIBRARY_CUFFT = 4,
  GPUCHECK_LIBRARY_CUSPARSE = 5,
  GPUCHECK_LIBRARY_CURAND = 6,
  GPUCHECK_LIBRARY_CUSOLVER = 7,
  GPUCHECK_LIBRARY_NVRTC = 8,
  GPUCHECK_LIBRARY_CUDNN = 9,
  GPUCHECK_LIBRARY_NCCL = 10
};
