// Bad arguments, and results that come apart from the status.
#define DISABLE_CUSPARSE_DEPRECATED
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include "scenario.hpp"

#ifdef HAS_NCCL
#include <nccl.h>
#endif

template <class T>
static T* upload(const std::vector<T>& values) {
  T* data = nullptr;
  GPUCHECK_CALL(cudaMalloc, &data, values.size() * sizeof(T));
  GPUCHECK(cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
  return data;
}

GPU_CASE(copyOverrun) {
  const std::vector<char> host(1U << 20U);
  float* small = allocate();
  GPUCHECK_WARN(cudaMemcpy(small, host.data(), host.size(), cudaMemcpyHostToDevice));
  expect(Cause::badArgument, {"the driver says: Copy is larger"});
  GPUCHECK_WARN(GPUCHECK_ARGS(cudaMemcpyAsync, small, host.data(), host.size(), cudaMemcpyHostToDevice));
  expect(Cause::badArgument, {"the driver says: Copy is larger"});
  GPUCHECK_WARN(cudaMemset(small, 0, 1U << 30U));
  expect(Cause::badArgument, {"the driver says: Memset extends"});
  GPUCHECK_WARN(cuMemAlloc(nullptr, 4));
  expect(Cause::badArgument, {"the driver says: NULL"});
  GPUCHECK_WARN(cudaMalloc(nullptr, 4));
  expect(Cause::badArgument, {"the driver says: devPtr cannot be NULL"});
  CHECK(cudaPeekAtLastError() == cudaSuccess);
}

GPU_CASE(leadingDimension) {
  auto* const blas = gpucheck::resultOf<cublasHandle_t>(cublasCreate);
  float* a = allocate(4096);
  const float one = 1;
  const int n = 64;
  const int lda = 32;
  const auto op = CUBLAS_OP_N;
  GPUCHECK_WARN(GPUCHECK_ARGS(cublasSgemm, blas, op, op, n, n, n, &one, a, lda, a, n, &one, a, n));
  CHECK(has(Capture::errors.at(0).report(), "lda = 32"));
  expect(Cause::badArgument, {"CUBLAS_STATUS_INVALID_VALUE"}, {"seen"});
}

GPU_CASE(misalignedTransformAndOddCount) {
  float* data = allocate();
  const auto plan = gpucheck::resultOf<cufftHandle>([](auto* out) { return cufftPlan1d(out, 64, CUFFT_R2C, 1); });
  GPUCHECK_WARN(cufftExecR2C(plan, data + 1, reinterpret_cast<cufftComplex*>(allocate())));
  expect(Cause::badArgument, {"aligned"});

  curandGenerator_t generator = nullptr;
  GPUCHECK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  GPUCHECK_WARN(curandGenerateNormal(generator, data, 3, 0, 1));
  expect(Cause::badArgument, {"must be even"});
}

#ifdef HAS_NCCL
GPU_CASE(broadcastFromMissingRank) {
  float* data = allocate();
  ncclComm_t world = nullptr;
  GPUCHECK(ncclCommInitAll(&world, 1, nullptr));
  GPUCHECK_WARN(ncclBroadcast(data, data, 1, ncclFloat, 5, world, nullptr));
  expect(Cause::badArgument, {"NCCL says: Broadcast : invalid root 5"});
}
#endif

GPU_CASE(cholesky) {
  auto* const solver = gpucheck::resultOf<cusolverDnHandle_t>(cusolverDnCreate);
  auto* a = upload<float>({4, 0, 0, 0, -1, 0, 0, 0, 9});
  int* deviceInfo = upload<int>({0});
  int size = 0;
  GPUCHECK(cusolverDnSpotrf_bufferSize(solver, CUBLAS_FILL_MODE_LOWER, 3, a, 3, &size));
  GPUCHECK(cusolverDnSpotrf(solver, CUBLAS_FILL_MODE_LOWER, 3, a, 3, allocate(static_cast<std::size_t>(size) + 1), size,
                            deviceInfo));
  int info = 0;
  GPUCHECK(cudaMemcpy(&info, deviceInfo, sizeof info, cudaMemcpyDeviceToHost));
  GPUCHECK_WARN(gpucheck::solverInfo(info, "potrf"));
  expect(Cause::numerical, {"leading minor of order 2"});
}

GPU_CASE(incompleteLu) {
  auto* const sparse = gpucheck::resultOf<cusparseHandle_t>(cusparseCreate);
  auto* const matrix = gpucheck::resultOf<cusparseMatDescr_t>(cusparseCreateMatDescr);
  auto* const info = gpucheck::resultOf<csrilu02Info_t>(cusparseCreateCsrilu02Info);
  auto* values = upload<float>({1, 1, 0});
  const int* starts = upload<int>({0, 1, 2, 3});
  const int* columns = upload<int>({0, 1, 2});
  int bytes = 0;
  GPUCHECK(cusparseScsrilu02_bufferSize(sparse, 3, 3, matrix, values, starts, columns, info, &bytes));
  void* work = allocate(static_cast<std::size_t>(bytes));
  const auto policy = CUSPARSE_SOLVE_POLICY_NO_LEVEL;
  GPUCHECK(cusparseScsrilu02_analysis(sparse, 3, 3, matrix, values, starts, columns, info, policy, work));
  GPUCHECK(cusparseScsrilu02(sparse, 3, 3, matrix, values, starts, columns, info, policy, work));
  int row = -1;
  GPUCHECK_WARN(gpucheck::zeroPivot(cusparseXcsrilu02_zeroPivot(sparse, info, &row), row));
  expect(Cause::numerical, {"CUSPARSE_STATUS_ZERO_PIVOT", "row 2"});
}

GPU_CASE(resize) {
  const int rows = -1;
  try {
    GPUCHECK_ASSERT(rows > 0, "the grid has %d rows", rows);
  } catch (const gpucheck::Exception& exception) {
    gpucheck::Warn::onFailure(exception.error());
  }
  expect(Cause::user, {"rows > 0", "the grid has -1 rows"});
}
