/* A libcuda.so.1 from before the log, for set-ups that a healthy machine cannot have. FAKE_INIT is cuInit's result. */
#include <stdlib.h>

int cuDriverGetVersion(int* version) {
  *version = 12020;
  return 0;
}

int cuInit(unsigned flags) {
  const char* result = getenv("FAKE_INIT");
  return result != NULL && flags == 0 ? (int)strtol(result, NULL, 10) : 0;
}

int cuDeviceGetCount(int* count) {
  const int notInitialized = 3;
  *count = 0;
  return notInitialized;
}
