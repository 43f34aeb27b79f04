#include <cufft.h>

#include <gpucheck/gpucheck.hpp>

int main() { return GPUCHECK_WARN(cufftDestroy(12345)) ? 1 : 0; }
