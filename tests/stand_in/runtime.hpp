// A few functions of the runtime, over the stand-in driver, for the trace to wrap.
#pragma once

#include <cstddef>

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
enum cudaError_t : int { cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation };
enum cudaMemcpyKind : int { cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost };
struct dim3 {
  unsigned x = 1, y = 1, z = 1;
};

extern "C" {
cudaError_t cudaMalloc(void** address, std::size_t size);
cudaError_t cudaFree(void* address);
cudaError_t cudaMemcpy(void* to, const void* from, std::size_t count, cudaMemcpyKind kind);
cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared,
                             void* stream);
/// What nvcc makes of <<<>>>.
cudaError_t __cudaLaunchKernel(  // NOLINT(bugprone-reserved-identifier)
    const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared, void* stream);
cudaError_t cudaMemset(void* address, int value, std::size_t count);
cudaError_t cudaStreamCreate(void** stream);  // always at the same address
cudaError_t cudaStreamDestroy(void* stream);
cudaError_t cudaStreamQuery(void* stream);
// As the real ones do, these three follow their pointers on the host without a check.
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t count, cudaMemcpyKind kind, void* stream);
cudaError_t cudaEventRecord(void* event, void* stream);
int cublasSscal_v2(void* handle, int n, const float* alpha, float* x, int incx);
cudaError_t cudaEventCreate(void** event);
cudaError_t cudaEventDestroy(void* event);
cudaError_t cudaStreamAddCallback(void* stream, void (*callback)(), void* data, unsigned flags);  // never calls it
int cublasSgemm_v2(void* handle, int transa, int transb, int m, int n, int k, const float* alpha, const float* a,
                   int lda, const float* b, int ldb, const float* beta, float* c, int ldc);
int ncclAllReduce(const void* from, void* to, std::size_t count, int type, int operation, void* comm, void* stream);
cudaError_t cudaDeviceReset();
cudaError_t cudaStreamSynchronize(void* stream);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaLaunchHostFunc(void* stream, void (*function)(void*), void* data);  // calls it at once
cudaError_t cudaStreamBeginCapture(void* stream, int mode);
cudaError_t cudaStreamEndCapture(void* stream, void** graph);  // never at the same address
cudaError_t cudaGraphInstantiateWithFlags(void** executable, void* graph, unsigned long long flags);
cudaError_t cudaGraphLaunch(void* executable, void* stream);
cudaError_t cudaGraphDestroy(void* graph);
cudaError_t cudaGraphExecDestroy(void* executable);
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
}
// NOLINTEND(readability-identifier-naming)

/// Another library's doings, which the trace does not see.
void* allocateElsewhere(std::size_t size);
void freeElsewhere(void* address);
cudaError_t failElsewhere();
