#include <cassert>

#include "../gpu_time.hpp"
#include "step.hpp"

__global__ void step(int /*id*/, int fault, float* data, float* end, View /*view*/) {
  if (fault == static_cast<int>(Fault::none)) return;
  REPEAT_FOR(15'000'000) {}
  assert(fault != static_cast<int>(Fault::assertion));
  if (fault == static_cast<int>(Fault::misaligned)) *reinterpret_cast<volatile double*>(end) = 1;
  static_cast<volatile float*>(data)[1L << 40] = 1;  // a write at 1 TiB past null need not fault
  // A dump has the arguments only of a kernel that is still running.
  REPEAT_FOR(1'500'000) {}
}

void* stepKernel() { return reinterpret_cast<void*>(step); }
bool isOnRealGpu() { return true; }
