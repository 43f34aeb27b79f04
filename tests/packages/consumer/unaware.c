/* Refers to nothing in gpucheck, so only the package's flags can keep the locator linked. */
#include <stdlib.h>

int main(void) { return getenv("CUDA_COREDUMP_FILE") != NULL ? 0 : 1; }
