// Linked with AddressSanitizer.
#include "scenario.hpp"

GPU_CASE(underAddressSanitizer) {
  void* data = nullptr;
  GPUCHECK_WARN(cudaMalloc(&data, 16));
  expect(Cause::sanitizer, {"cudaErrorMemoryAllocation", "ASAN_OPTIONS=protect_shadow_gap=0"});
  expectFromEveryLibrary(Cause::sanitizer, {"ASAN_OPTIONS=protect_shadow_gap=0"});
}
