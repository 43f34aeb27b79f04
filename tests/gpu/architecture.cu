// Compiled without PTX, and for another GPU than the one present.
#include "scenario.hpp"

static __global__ void smooth() {}

GPU_CASE(builtForAnotherGpu) {
  const auto device = gpucheck::resultOf<cudaDeviceProp>([](auto* out) { return cudaGetDeviceProperties(out, 0); });
  const std::string sm = std::to_string(device.major * 10 + device.minor);
  GPUCHECK_WARN(GPUCHECK_LAUNCHED(smooth<<<1, 1>>>()));
  expect(Cause::wrongArchitecture, {"is sm_" + sm, "arch=compute_" + sm + ",code=sm_" + sm});
}
