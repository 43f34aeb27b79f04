// Prints all that a program can see of its calls. It is linked with the trace and without, and knows of neither.
#include <cublas_v2.h>
#include <cuda.h>
#include <cusparse.h>

#include <array>
#include <cerrno>
#include <cstdio>

__global__ void count(float* data, float step) { data[threadIdx.x] += step * static_cast<float>(threadIdx.x); }

#define SHOW(...)                                                           \
  do {                                                                      \
    const int status = __VA_ARGS__;                                         \
    std::printf("%d %d %s\n", status, cudaPeekAtLastError(), #__VA_ARGS__); \
  } while (false)

int main() {
  float* data = nullptr;
  cudaStream_t stream = nullptr;
  cublasHandle_t blas = nullptr;
  SHOW(cudaMalloc(&data, 1024));
  SHOW(cudaMemset(data, 0, 1024));
  SHOW(cudaMemset(data, 0, 4096));
  SHOW(cudaStreamCreate(&stream));
  SHOW((count<<<1, 64, 0, stream>>>(data, 1), 0));
  SHOW((count<<<1, 4096>>>(data, 1), 0));
  SHOW(cudaGetLastError());
  SHOW(cuMemFree(1234));
  SHOW(cublasCreate(&blas));
  SHOW(cublasSetStream(blas, stream));

  // Neither the record of a call nor a look at a failed one may break a capture.
  const float two = 2;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cusparseDnVecDescr_t vector = nullptr;
  std::size_t nodes = 0;
  SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  SHOW((count<<<1, 64, 0, stream>>>(data, 2), 0));
  SHOW(cudaSetDevice(99));
  SHOW(cusparseCreateDnVec(&vector, -1, data, CUDA_R_32F));
  SHOW(cublasSgemv(blas, CUBLAS_OP_N, 8, 8, &two, data, 4, data, 1, &two, data, 1));
  SHOW(cublasSscal(blas, 64, &two, data, 1));
  SHOW(cudaMemsetAsync(data, 0, 8, stream));
  SHOW(cudaStreamEndCapture(stream, &graph));
  SHOW(cudaGraphGetNodes(graph, nullptr, &nodes));
  SHOW(cudaGraphInstantiate(&executable, graph, 0));
  SHOW(cudaGraphLaunch(executable, stream));

  std::array<float, 64> host{};
  SHOW(cudaMemcpy(host.data(), data, sizeof host, cudaMemcpyDeviceToHost));
  SHOW(cudaFree(data));
  SHOW(cudaFree(data));
  SHOW(cudaGetLastError());
  std::printf("nodes %zu\nresult %g %g\n", nodes, host[1], host[63]);
}
