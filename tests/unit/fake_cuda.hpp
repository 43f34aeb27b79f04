// Just enough of the vendors' headers to test the checks where the toolkit is not installed.
#pragma once

// NOLINTBEGIN(readability-identifier-naming): the vendors' names
enum cudaError : int {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorNotReady = 600,
  cudaErrorIllegalAddress = 700,
  cudaErrorPeerAccessAlreadyEnabled = 704
};
enum CUresult : int { CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE };
enum cublasStatus_t : int { CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_ALLOC_FAILED = 3, CUBLAS_STATUS_INVALID_VALUE = 7 };
enum cufftResult : int { CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_INTERNAL_ERROR = 5 };
enum cusparseStatus_t : int {
  CUSPARSE_STATUS_SUCCESS,
  CUSPARSE_STATUS_INVALID_VALUE = 3,
  CUSPARSE_STATUS_ZERO_PIVOT = 9
};
// NOLINTEND(readability-identifier-naming)

inline thread_local cudaError pendingError = cudaSuccess;
inline thread_local int callCount = 0;

extern "C" {
__attribute__((used)) inline cudaError cudaPeekAtLastError() { return pendingError; }
__attribute__((used)) inline cudaError cudaGetLastError() {
  const cudaError status = pendingError;
  pendingError = cudaSuccess;
  return status;
}
}

/// A runtime call with the given result, which stays pending as a real one's does.
inline cudaError runtimeCall(cudaError status) {
  ++callCount;
  if (status != cudaSuccess) pendingError = status;
  return status;
}

template <class S>
S libraryCall(S status) {
  ++callCount;
  return status;
}

struct FreshRuntime {
  FreshRuntime() {
    pendingError = cudaSuccess;
    callCount = 0;
  }
};
