/* A libnvidia-ml.so.1 whose GPU is held by this process, its parent, and one that cannot be seen. */
#include <stdio.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-identifier-naming): the vendor's names */
struct Process {
  unsigned id;
  unsigned long long bytes;
  unsigned gpuInstance, computeInstance;
};

int nvmlInit_v2(void) { return puts("NVML started") < 0; }
int nvmlDeviceGetHandleByPciBusId_v2(const char* bus, const void** handle) { return *handle = bus, 0; }
int nvmlDeviceGetMemoryInfo(void* handle, unsigned long long memory[3]) {
  memory[0] = 80ULL << 30U;
  memory[1] = 2ULL << 20U;
  return handle == NULL;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void* handle, unsigned* count, struct Process* processes) {
  processes[0] = (struct Process){(unsigned)getpid(), 512ULL << 20U, 0, 0};
  processes[1] = (struct Process){(unsigned)getppid(), 70ULL << 30U, 0, 0};
  processes[2] = (struct Process){4194305, ~0ULL, 0, 0};
  *count = 3;
  return handle == NULL;
}
/* NOLINTEND(readability-identifier-naming) */
