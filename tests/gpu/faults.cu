// A dead context.
#include <gpucheck/cuda_expected.hpp>

#include "scenario.hpp"

static __global__ void writeFar(float* data) { data[1L << 34] = 1; }
static __global__ void innocent() {}

/// Kills the context, and handles the error without gpucheck.
static void crashKernel() {
  writeFar<<<1, 1>>>(allocate());
  REQUIRE(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  cudaGetLastError();
}

static Phrases earlierFault() { return {"an earlier kernel faulted", "cudaErrorIllegalAddress (700)", "restart"}; }

GPU_CASE(multiply) {
  auto* const blas = gpucheck::resultOf<cublasHandle_t>(cublasCreate);
  float* x = allocate();
  const float two = 2;
  crashKernel();
  GPUCHECK_WARN(cublasSscal(blas, 256, &two, x, 1));
  CHECK(has(Capture::errors.at(0).report(), "gpucheck-locate"));
  expect(Cause::earlierFault, earlierFault());
}

GPU_CASE(everyLibraryAfterAFault) {
  float* data = allocate();
  crashKernel();
  expectFromEveryLibrary(Cause::earlierFault, earlierFault());
  expect(thrownBy<gpucheck::ContextLost>([&] { GPUCHECK(cudaMemset(data, 0, 4)); }), Cause::earlierFault,
         earlierFault());
  expect(GPUCHECK_WITH(gpucheck::CudaExpect, cuCtxSynchronize()).error(), Cause::earlierFault, {"an earlier kernel"});
  expect(thrownBy([] { GPUCHECK_LAUNCH(innocent<<<1, 1>>>()); }), Cause::earlierFault, earlierFault());
}

GPU_CASE(resetDoesNotHideTheFault) {
  crashKernel();
  GPUCHECK(cudaDeviceReset());
  void* data = nullptr;
  GPUCHECK_WARN(cudaMalloc(&data, 4));
  expect(Cause::earlierFault, earlierFault());
}

GPU_CASE(warningsFoldAfterAFault) {
  std::vector<float*> buffers(300);
  for (float*& buffer : buffers) buffer = allocate();
  crashKernel();
  for (float* buffer : buffers) CHECK_FALSE(GPUCHECK_WARN(cudaFree(buffer)));
  expect(Cause::earlierFault, earlierFault());
}

GPU_CASE(blockingLaunch) {
  setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
  float* data = allocate();
  GPUCHECK_WARN(GPUCHECK_LAUNCHED(writeFar<<<1, 1>>>(data)));
  expect(Cause::kernelFault, {"this kernel faulted", "cudaErrorIllegalAddress"}, {"earlier"});
  expect(thrownBy([] { GPUCHECK_LAUNCH(innocent<<<1, 1>>>()); }), Cause::earlierFault, earlierFault());
}

GPU_CASE(blockingLaunchAfterAHandledFault) {
  setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
  crashKernel();
  expect(thrownBy([] { GPUCHECK_LAUNCH(innocent<<<1, 1>>>()); }), Cause::earlierFault, earlierFault());
}
