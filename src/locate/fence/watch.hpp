// One process's dumps and fence, from the start of CUDA to the end of the process.
#pragma once

#include <atomic>

#include "locate/fence/fence.hpp"
#include "locate/fence/guard.hpp"
#include "locate/fence/own_dumps.hpp"
#include "platform/optional/standby.hpp"

GPUCHECK_DETAIL_BEGIN

/// It is never destroyed, since static destructors wait for the GPU too.
struct FaultWatch {
  FaultWatch(const char* job, bool keepsDumps, void (*atSuddenEnd)() noexcept)
      : pageFaults(driversIoctl()),
        smErrors(driver, driversIoctl()),
        dumps(driver, job, keepsDumps),
        fence(driver, pageFaults, smErrors, dumps),
        suddenEnd(atSuddenEnd) {}

  cu::Api driver = loadedApi();
  PageFaults pageFaults;  // before the dumps, which must stay off without it
  SmErrors smErrors;
  OwnDumps dumps;
  Fence fence;
  Standby suddenEnd;
  std::atomic<Microseconds> freshStartAt{0};
};

/// Null while this process's dumps are off. A forked child starts without one.
extern std::atomic<FaultWatch*> faultWatch;
/// Whether the guard has taken the driver's mkfifo over.
extern std::atomic<bool> answersMkfifo;
/// The fence's own calls to the driver come through the guard too.
extern thread_local bool isInFence;

/// Runs `action` on the fence, if there is one and this is not the fence's own call. It gives a fault's code or 0.
template <class Action>
int withFence(Action action) noexcept {
  FaultWatch* watch = faultWatch.load(std::memory_order_acquire);
  if (watch == nullptr || isInFence) return 0;
  isInFence = true;
  const int fault = action(watch->fence);
  if (fault != 0) watch->fence.awaitDump();
  isInFence = false;
  return fault;
}

void armWatch(const GuardClient& client) noexcept;
/// For before cuInit.
void prepareWatch() noexcept;
/// For after cuInit, and before each new context. Only the first call in a process counts.
void startWatch() noexcept;

int drainGpu() noexcept;
void awaitOwnDump() noexcept;
/// For _exit, an abort and the signals that stop a job. Returns whether there was a fault that no check saw.
bool beforeSuddenEnd() noexcept;

GPUCHECK_DETAIL_END
