// Turns dumps on when CUDA starts, and puts the fence behind every wait of the process and in front of everything that
// destroys a context.
//
// Nearly all CUDA code reaches the driver through pointers from cuGetProcAddress, which it has from dlsym. The guard
// redirects dlsym, those pointers, and direct imports of the driver's functions. It also takes the driver's own calls
// of ioctl and mkfifo.
#pragma once

#include "platform/clock.hpp"

GPUCHECK_DETAIL_BEGIN

/// Who the guard works for: the linked locator, or `gpucheck-locate --`.
struct GuardClient {
  /// Where a process that starts CUDA makes its directory, or null if its dumps are to stay off.
  const char* (*jobDirectory)() noexcept;
  bool (*keepsDumps)() noexcept;
  /// Is told why dumps stay off in this process.
  void (*standAside)(const char* reason) noexcept;
  /// Runs when the process is about to end without its exit handlers, once any dump is written. Returns whether
  /// there was a fault that no check saw.
  bool (*beforeSuddenEnd)() noexcept;
};

/// Only plain types cross here, since the preloaded guard has a C++ runtime of its own.
struct Guard {
  /// Until this is called, every call passes straight through. A later client replaces an earlier one.
  void (*arm)(const GuardClient& client) noexcept;
  /// Waits for running kernels and for any dump, and gives the code of a fault that has surfaced, or 0.
  int (*drain)() noexcept;
  /// For when a call has returned a fault.
  void (*awaitDump)() noexcept;
  /// This process's directory, or null if its dumps are off.
  const char* (*directory)() noexcept;
  /// Gives up the lock on that directory.
  void (*leave)() noexcept;
  /// When a context was last made after one had been destroyed, by the clock of files, or 0.
  Microseconds (*freshStartAt)() noexcept;
  /// False if CUDA had started before the guard came, so that some code holds the driver's own pointers.
  bool (*reachesEveryWait)() noexcept;
};

/// The process's one guard, which the first call installs. Call it while a module is being loaded.
const Guard& guardOfProcess() noexcept;

GPUCHECK_DETAIL_END
