// Launches that are refused, and errors that are pending before one.
#define GPUCHECK_ACTION_FOR_CUDA_RT_CALL warn
#include <gpucheck/compat.h>

#include "../gpu_time.hpp"
#include "scenario.hpp"

static __global__ void mark(float* data) { data[0] = 42; }
static __global__ void __launch_bounds__(64) bounded() {}

static __global__ void tiled(float* data) {
  __shared__ float tile[8192];
  tile[threadIdx.x] = data[0];
  __syncthreads();
  data[1] = tile[5];
}

static __global__ void hungry(volatile float* data) {
  float values[150];
#pragma unroll
  for (int i = 0; i < 150; ++i) values[i] = data[i];
#pragma unroll
  for (int i = 0; i < 150; ++i) data[i] = values[149 - i];
}

static __global__ void spin(long long duration) { REPEAT_FOR(duration) __threadfence(); }

GPU_CASE(launchLimits) {
  float* data = allocate();
  const unsigned blocks = 0;
  GPUCHECK_WARN(GPUCHECK_LAUNCHED(mark<<<blocks, 256>>>(data)));
  expect(Cause::launchConfig, {"Grid Dimension X must be nonzero"}, {"shared", "register", "lock "});
  GPUCHECK_WARN(GPUCHECK_LAUNCHED(mark<<<dim3(1, 70000), 1>>>(data)));
  expect(Cause::launchConfig, {"70000", "65535"}, {"shared", "register"});
  GPUCHECK_WARN(GPUCHECK_LAUNCHED(mark<<<1, dim3(64, 32)>>>(data)));
  expect(Cause::launchConfig, {"2048", "1024"}, {"shared", "register", "rid"});
  GPUCHECK_WARN(GPUCHECK_LAUNCHED(bounded<<<1, 128>>>()));
  expect(Cause::launchConfig, {"128", "of 64"}, {"shared", "register", "rid"});
  GPUCHECK_WARN(GPUCHECK_LAUNCHED(hungry<<<1, 1024>>>(data)));
  expect(Cause::launchConfig, {"more registers"}, {"shared", "rid"});
  GPUCHECK_WARN(GPUCHECK_LAUNCHED(mark<<<1, 1, 100000>>>(data)));
  expect(Cause::launchConfig, {"100000 bytes", "49152"}, {"static", "register"});
  GPUCHECK_WARN(GPUCHECK_LAUNCHED(tiled<<<1, 32, 32768>>>(data)));
  expect(Cause::launchConfig, {"32768", "static shared memory", "49152"}, {"register"});

  mark<<<0, 1>>>(data);
  GPUCHECK_WARN(cudaGetLastError());
  expect(Cause::launchConfig, {"Grid Dimension X must be nonzero"});
  GPUCHECK_LAUNCH(mark<<<1, 1>>>(data));
}

GPU_CASE(dropInLaunchNames) {
  float* data = allocate();
  CUDA_CALL_KERNEL_AND_WAIT(spin<<<1, 1>>>(50'000'000));
  CHECK(cudaStreamQuery(nullptr) == cudaSuccess);
  expect(thrownBy([&] { CUDA_CALL_KERNEL_AND_WAIT(mark<<<0, 1>>>(data)); }), Cause::launchConfig, {"must be nonzero"});
  mark<<<0, 1>>>(data);
  expect(thrownBy([] { CUDA_CHECK_ERRORS(); }), Cause::launchConfig, {"must be nonzero"});
}

GPU_CASE(pendingError) {
  float* data = allocate();
  cudaSetDevice(99);
  CHECK_FALSE(GPUCHECK_WARN(GPUCHECK_LAUNCHED(mark<<<1, 1>>>(data))));
  expect(Cause::earlierError, {"cudaErrorInvalidDevice", "an earlier call left"});
  float result = 0;
  GPUCHECK(cudaMemcpy(&result, data, sizeof result, cudaMemcpyDefault));
  CHECK(result == 42);
}

GPU_CASE(refusedLaunchBeforeACheckedOne) {
  float* data = allocate();
  const Phrases says = {"an earlier call left", "X must be nonzero"};
  mark<<<0, 1>>>(data);
  expect(thrownBy([&] { GPUCHECK_LAUNCH(mark<<<1, 1>>>(data)); }), Cause::earlierError, says);
  mark<<<0, 1>>>(data);
  expect(thrownBy([&] { CUDA_CALL_KERNEL_AND_WAIT(mark<<<1, 1>>>(data)); }), Cause::earlierError, says);
  cudaSetDevice(99);
  const gpucheck::Error both = thrownBy([&] { GPUCHECK_LAUNCH(mark<<<0, 1>>>(data)); });
  CHECK(has(both.report(), "an error was pending before mark<<<0, 1>>>(data)"));
  CHECK((both.code() == gpucheck::CudaStatus::invalidDevice && has(both.report(), "the launch then failed with")));
  GPUCHECK_LAUNCH(mark<<<1, 1>>>(data));
}

GPU_CASE(launchThatReturnsAStatus) {
  float* data = allocate();
  void* arguments[] = {static_cast<void*>(&data)};
  CUfunction function = nullptr;
  GPUCHECK(cudaGetFuncBySymbol(&function, reinterpret_cast<const void*>(mark)));
  GPUCHECK_LAUNCH(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  GPUCHECK_WARN(GPUCHECK_LAUNCHED(cuLaunchKernel(function, 0, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr)));
  expect(Cause::launchConfig, {"CUDA_ERROR_INVALID_VALUE", "must be nonzero"});
  GPUCHECK_WARN(GPUCHECK_LAUNCHED(cudaLaunchKernel(mark, 0, 1, arguments)));
  expect(Cause::launchConfig, {"must be nonzero"}, {"then failed"});
  GPUCHECK_WARN(GPUCHECK_LAUNCHED(cufftExecC2C(4242, nullptr, nullptr, CUFFT_FORWARD)));
  expect(Cause::badArgument, {"CUFFT_INVALID_PLAN"});
}

GPU_CASE(dropInThatGoesOnLeavesItsErrorPending) {
  void* huge = nullptr;
  CUDA_RT_CALL(cudaMalloc(&huge, std::size_t{1} << 40U));
  expect(Cause::outOfMemory, {});
  CHECK(cudaGetLastError() == cudaErrorMemoryAllocation);
}

GPU_CASE(toleratedStatusesLeaveNothingPending) {
  float* data = allocate();
  GPUCHECK_LAUNCH(spin<<<1, 1>>>(200'000'000));
  CHECK(GPUCHECK(gpucheck::tolerate(cudaStreamQuery(nullptr), cudaErrorNotReady)) == cudaErrorNotReady);
  // Diagnosing a failure does not wait for the kernel either.
  GPUCHECK_WARN(cublasSetStream(nullptr, nullptr));
  expect(Cause::unknown, {});
  CHECK(cudaStreamQuery(nullptr) == cudaErrorNotReady);
  void* huge = nullptr;
  GPUCHECK(gpucheck::tolerate(cudaMalloc(&huge, std::size_t{1} << 40U), cudaErrorMemoryAllocation));
  GPUCHECK_LAUNCH(mark<<<1, 1>>>(data));
  GPUCHECK(cudaDeviceSynchronize());
}

static cudaStream_t beginCapture(float* data) {
  auto* const stream = gpucheck::resultOf<cudaStream_t>(cudaStreamCreate);
  GPUCHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  GPUCHECK_LAUNCH(mark<<<1, 1, 0, stream>>>(data));
  return stream;
}

GPU_CASE(captureGraph) {
  float* data = allocate();
  cudaGraph_t graph = nullptr;
  void* scratch = nullptr;

  cudaStream_t stream = beginCapture(data);
  GPUCHECK_WARN(cudaMalloc(&scratch, 16));
  expect(Cause::captureViolation, {"this call broke"});
  GPUCHECK_WARN(cudaStreamEndCapture(stream, &graph));
  expect(Cause::captureViolation, {"an earlier call broke", "from cuMemAlloc"});

  stream = beginCapture(data);
  cudaStreamSynchronize(stream);
  GPUCHECK_WARN(cudaStreamEndCapture(stream, &graph));
  expect(Cause::captureViolation, {"an earlier call broke", "from cuStreamSynchronize"}, {"cuMemAlloc"});

  stream = beginCapture(data);
  cublasHandle_t blas = nullptr;
  GPUCHECK_WARN(cublasCreate(&blas));
  expect(Cause::captureViolation, {"CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED"});
  cudaStreamEndCapture(stream, &graph);
  GPUCHECK_WARN(cublasSetStream(nullptr, nullptr));
  expect(Cause::unknown, {}, {"CAPTURE", "stream capture"});
}

GPU_CASE(diagnosisLeavesACaptureIntact) {
  cudaStream_t stream = beginCapture(allocate());
  GPUCHECK_WARN(cublasSetStream(nullptr, nullptr));
  expect(Cause::unknown, {}, {"capture"});
  cudaGraph_t graph = nullptr;
  std::size_t nodes = 0;
  GPUCHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(gpucheck::resultIfOk(cudaGraphGetNodes(graph, nullptr, &nodes), nodes) == 1);
}

static void fillAndLaunch(float* data) {
  cudaMemsetAsync(data, 0, 1U << 30U);
  mark<<<1, 1>>>(data);
}

GPU_CASE(launchWrapperWhoseFillFails) {
  float* data = allocate();
  GPUCHECK_WARN(GPUCHECK_LAUNCHED(fillAndLaunch(data)));
  expect(Cause::earlierError, {"not a launch", "cuMemsetD8Async"}, {"limit"});
}

GPU_CASE(handledDriverCallAfterARefusedLaunch) {
  unsigned type = 0;
  mark<<<1, 2048>>>(allocate());
  CHECK(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, reinterpret_cast<CUdeviceptr>(&type)) != 0);
  GPUCHECK_WARN(cudaGetLastError());
  CHECK_FALSE(has(Capture::take().report(), "cuPointerGetAttribute"));
}
