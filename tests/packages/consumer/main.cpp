// A stranger's program. Compiled as CUDA, it makes a real call fail.
#include <cstdio>
#include <gpucheck/gpucheck.hpp>

#ifdef __CUDACC__
#define CALL cudaSetDevice(99)
#else
#include <gpucheck/format.hpp>
#define CALL gpucheck::CufftStatus::internalError
#endif

int main() {
  try {
    GPUCHECK(CALL);
  } catch (const gpucheck::Exception& thrown) {
#ifdef __CUDACC__
    std::puts(thrown.what());
#else
    fmt::print("{}\n", thrown.error());
#endif
    return 0;
  }
  return 1;
}
