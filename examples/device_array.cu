// A class written with the usual macros, which <gpucheck/compat.h> now supplies: its constructor throws, its methods
// return int, and its destructor cannot fail.
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>

// Without these, both families would exit.
#define GPUCHECK_ACTION_FOR_CHECK_CUDA return
#define GPUCHECK_ACTION_FOR_CUDA_RT_CALL warn
#include <gpucheck/compat.h>

#include <cmath>
#include <cstdio>

class DeviceArray {
 public:
  // Delegating makes the destructor run if the body throws.
  explicit DeviceArray(std::size_t count) : DeviceArray() {
    CUDA_CHECK(cudaStreamCreate(&stream_));
    CUDA_CHECK(cudaMalloc(&data_, count * sizeof(cufftComplex)));
    count_ = static_cast<int>(count);
    CUBLAS_CHECK(cublasCreate(&blas_));
    CUBLAS_CHECK(cublasSetStream(blas_, stream_));
    CURAND_CHECK(curandCreateGenerator(&random_, CURAND_RNG_PSEUDO_DEFAULT));
    CURAND_CHECK(curandSetStream(random_, stream_));
    CUFFT_CHECK(cufftPlan1d(&plan_, count_, CUFFT_C2C, 1));
    hasPlan_ = true;
    CUFFT_CHECK(cufftSetStream(plan_, stream_));
  }

  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  ~DeviceArray() {
    if (hasPlan_) CUFFT_CALL(cufftDestroy(plan_));
    if (random_ != nullptr) GPUCHECK_WARN(curandDestroyGenerator(random_));
    if (blas_ != nullptr) GPUCHECK_WARN(cublasDestroy(blas_));
    if (data_ != nullptr) CUDA_RT_CALL(cudaFree(data_));
    if (stream_ != nullptr) CUDA_RT_CALL(cudaStreamDestroy(stream_));
  }

  /// Fills the first `values` real and imaginary parts with normal noise.
  int randomize(std::size_t values) {
    CHECK_CUDA(curandGenerateNormal(random_, &data_->x, values, 0, 1));  // the status's type picks the library
    return EXIT_SUCCESS;
  }

  int transform() {
    CHECK_CUDA(cufftExecC2C(plan_, data_, data_, CUFFT_FORWARD));
    return EXIT_SUCCESS;
  }

  int norm(float& result) const {
    CHECK_CUBLAS(cublasScnrm2(blas_, count_, data_, 1, &result));
    CHECK_CUDA(cudaStreamSynchronize(stream_));
    return EXIT_SUCCESS;
  }

 private:
  DeviceArray() = default;

  int count_ = 0;
  cufftComplex* data_ = nullptr;
  cudaStream_t stream_ = nullptr;
  cublasHandle_t blas_ = nullptr;
  curandGenerator_t random_ = nullptr;
  cufftHandle plan_ = 0;
  bool hasPlan_ = false;
};

int main() try {
  constexpr std::size_t count = 4096;
  DeviceArray array(count);
  float before = 0;
  float after = 0;
  if (array.randomize(2 * count) != 0 || array.norm(before) != 0 || array.transform() != 0 || array.norm(after) != 0)
    return 1;
  const bool isRight = std::abs(after / before - 64) < 1e-2F;  // Parseval: the norm grows by the root of the count
  std::printf("the transform scaled the norm by %.3f: %s\n", static_cast<double>(after / before),
              isRight ? "verified" : "WRONG");

  std::printf("an odd count of normal values returns %d\n", array.randomize(3));
  try {
    const DeviceArray huge(std::size_t{1} << 45U);
  } catch (const gpucheck::OutOfMemory& error) {
    std::printf("a huge array throws OutOfMemory:\n%s\n", error.what());
  }
  return isRight ? 0 : 1;
} catch (const gpucheck::Exception& error) {
  std::puts(error.what());
  return 1;
}
