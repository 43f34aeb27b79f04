// Makes a real call fail, with or without a GPU. Built with the core alone, and with the trace.
#include <cuda_runtime_api.h>

#include <gpucheck/gpucheck.hpp>

extern "C" __attribute__((visibility("default"))) bool choose(int device) {
  return GPUCHECK_WARN(cudaSetDevice(device));
}

int main() { return choose(99) ? 1 : 0; }
