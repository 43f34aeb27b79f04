// Usage: real-calls start | arguments. Warns of calls that fail for real on a machine without a working driver.
#include <gpucheck/gpucheck.hpp>
// The vendors' headers come second on purpose.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <nvrtc.h>

#ifdef HAS_CUDNN
#include <cudnn.h>
#endif
#ifdef HAS_NCCL
#include <nccl.h>
#endif

namespace {

void start() {
  float* data = nullptr;
  GPUCHECK_WARN(GPUCHECK_ARGS(cudaMalloc, &data, 16));
  GPUCHECK_WARN(GPUCHECK_LAUNCHED(void()));
  cublasHandle_t blas = nullptr;
  GPUCHECK_WARN(cublasCreate(&blas));
  cufftHandle plan = 0;
  GPUCHECK_WARN(cufftPlan1d(&plan, 64, CUFFT_C2C, 1));
  cusparseHandle_t sparse = nullptr;
  GPUCHECK_WARN(cusparseCreate(&sparse));
  curandGenerator_t generator = nullptr;
  GPUCHECK_WARN(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  cusolverDnHandle_t solver = nullptr;
  GPUCHECK_WARN(cusolverDnCreate(&solver));
#ifdef HAS_CUDNN
  cudnnHandle_t dnn = nullptr;
  GPUCHECK_WARN(cudnnCreate(&dnn));
#endif
#ifdef HAS_NCCL
  ncclComm_t world = nullptr;
  GPUCHECK_WARN(ncclCommInitAll(&world, 1, nullptr));
#endif
}

void arguments() {
  int version = 0;
  GPUCHECK_WARN(cublasGetProperty(static_cast<libraryPropertyType>(3), &version));
  GPUCHECK_WARN(cufftExecC2C(12345, nullptr, nullptr, CUFFT_FORWARD));
  cusparseDnVecDescr_t vector = nullptr;
  GPUCHECK_WARN(cusparseCreateDnVec(&vector, -1, nullptr, CUDA_R_32F));
  curandGenerator_t generator = nullptr;
  float values[4] = {};
  GPUCHECK_ABORT(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  GPUCHECK_WARN(curandGenerateNormal(generator, values, 3, 0, 1));
  nvrtcProgram program = nullptr;
  GPUCHECK_ABORT(nvrtcCreateProgram(&program, "not C++", "bad.cu", 0, nullptr, nullptr));
  GPUCHECK_WARN(nvrtcCompileProgram(program, 0, nullptr));

  // In each library: a failure with words, then one that the program handles, then a silent one.
#ifdef HAS_CUDNN
  cudnnTensorDescriptor_t tensor = nullptr;
  GPUCHECK_ABORT(cudnnCreateTensorDescriptor(&tensor));
  GPUCHECK_WARN(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, -1, 1, 1, 1));
  cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, -1, 1, 1, 1);
  GPUCHECK_WARN(cudnnSetStream(nullptr, nullptr));
#endif
#ifdef HAS_NCCL
  int count = 0;
  GPUCHECK_WARN(ncclCommCount(nullptr, &count));
  ncclCommCount(nullptr, &count);
  GPUCHECK_WARN(ncclGetVersion(nullptr));
#endif
}

}  // namespace

int main(int argc, char** argv) { argc > 1 && std::string_view(argv[1]) == "start" ? start() : arguments(); }
