// Puts the fence behind every wait of the process, and in front of everything that destroys a context.
//
// Nearly all CUDA code reaches the driver through pointers from cuGetProcAddress, which it has from dlsym. The guard
// redirects dlsym, those pointers, and direct imports of the driver's functions.
#pragma once

#include <gpucheck/detail/config.h>

GPUCHECK_DETAIL_BEGIN

struct Guard {
  /// Until this is called, every call passes straight through. If the process aborts, the guard waits for any dump and
  /// then runs `beforeAbort`, unless that is null. `dumpPattern` has to last, and null stands for the environment's.
  void (*arm)(const char* dumpPattern, void (*beforeAbort)()) noexcept;
  /// Waits for running kernels and for any dump, and gives the code of a fault that has surfaced, or 0.
  int (*drain)() noexcept;
  /// For when a call has returned a fault.
  void (*awaitDump)() noexcept;
  /// False if CUDA had started before the guard came, so that some code holds the driver's own pointers.
  bool (*reachesEveryWait)() noexcept;
};

/// The process's one guard, which the first call installs. Call it while a module is being loaded.
const Guard& guardOfProcess() noexcept;

GPUCHECK_DETAIL_END
