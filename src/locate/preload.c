/* Loaded into the programs that `gpucheck-locate -- COMMAND` runs. It waits for a pending dump at the two points where
 * a program would otherwise lose it: an exit, and cudaDeviceReset, in which the driver would deadlock.
 *
 * cudart is usually linked statically, so it cannot be interposed. It asks dlsym for cuGetProcAddress, though, and that
 * for everything else. */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

#include "locate/fence.h"

typedef void* (*Lookup)(void*, const char*);
typedef int (*GetProcAddress)(const char*, void**, int, uint64_t, void*);
typedef int (*Reset)(int);

static _Atomic(Lookup) realLookup;
static _Atomic(GetProcAddress) realGetProcAddress;
static _Atomic(Reset) realReset;

static void drain(void* unused) {
  (void)unused;
  gpucheckDrain();
}

__attribute__((constructor)) static void drainAtExit(void) { gpucheckAtThreadExit(drain); }

static int drainAndReset(int device) {
  gpucheckDrain();
  return atomic_load(&realReset)(device);
}

static int getProcAddress(const char* name, void** function, int version, uint64_t flags, void* outcome) {
  const int status = atomic_load(&realGetProcAddress)(name, function, version, flags, outcome);
  if (status != 0 || *function == NULL) return status;
  if (strcmp(name, "cuDevicePrimaryCtxReset") == 0) {
    realReset = __extension__(Reset) * function;
    *function = __extension__(void*) drainAndReset;
  } else if (*function == __extension__(void*) atomic_load(&realGetProcAddress)) {
    *function = __extension__(void*) getProcAddress;
  }
  return status;
}

__attribute__((visibility("default"))) void* dlsym(void* handle, const char* name) {
  static const char* const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"};
  for (size_t i = 0; realLookup == NULL && i < sizeof versions / sizeof versions[0]; ++i)
    realLookup = __extension__(Lookup) dlvsym(RTLD_NEXT, "dlsym", versions[i]);
  const Lookup lookup = realLookup;
  /* This has to be a tail call, since RTLD_NEXT and RTLD_DEFAULT depend on who is calling. A test holds it to that. */
  if (handle == RTLD_NEXT || handle == RTLD_DEFAULT || strcmp(name, "cuGetProcAddress_v2") != 0)
    return lookup(handle, name);

  void* found = lookup(handle, name);
  if (found == NULL) return NULL;
  realGetProcAddress = __extension__(GetProcAddress) found;
  return __extension__(void*) getProcAddress;
}
