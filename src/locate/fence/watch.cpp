#include "locate/fence/watch.hpp"

#include <cstdlib>
#include <exception>
#include <system_error>

#include "platform/helper.hpp"
#include "platform/optional/exit.hpp"
#include "platform/optional/stopping.hpp"
#include "platform/process.hpp"

GPUCHECK_DETAIL_BEGIN

std::atomic<FaultWatch*> faultWatch{nullptr};
std::atomic<bool> answersMkfifo{false};
thread_local bool isInFence = false;

namespace {

std::atomic<const GuardClient*> guardClient{nullptr};
std::atomic<int> startedProcess{0};  // it tells a child of vfork apart, which runs no fork handlers
Mutex starting;
std::atomic<bool> sawUncheckedFault{false};

/// The steps run on a thread of their own and for a limited time, since the end may have come from inside the driver.
void tellClient() noexcept {
  runWithin(10 * oneSecond, [] { sawUncheckedFault = guardClient.load()->beforeSuddenEnd(); });
}

/// It calls neither the driver nor malloc.
bool hasSignOfFault() noexcept {
  const FaultWatch* watch = faultWatch;
  return watch != nullptr && (watch->pageFaults.any() || isDumpWriterLoaded());
}

void reportAtSuddenEnd() noexcept {
  runWithin(35 * oneSecond, [] {
    withFence([](Fence& fence) { return fence.look(); });
    awaitOwnDump();  // this thread knows only the primary contexts
  });
  tellClient();
}

void beforeSignal() noexcept { beforeSuddenEnd(); }

/// The watch has taken the signal, and calls this from its own thread.
void beforeWatchedStop(bool isGpuBusy) noexcept {
  const FaultWatch* watch = startedProcess == processId() ? faultWatch.load() : nullptr;
  bool isDumped = false;
  if (watch != nullptr && isGpuBusy)
    ifMemoryAllows([&] { isDumped = watch->dumps.dumpRunningKernels(10 * oneSecond); });
  isDumped ? tellClient() : beforeSignal();
}

FaultWatch* watchFor(const GuardClient& client) {
  const auto inJob = [&](const char* job) {
    return job != nullptr ? new FaultWatch(job, client.keepsDumps(), reportAtSuddenEnd) : nullptr;
  };
  try {
    return inJob(client.jobDirectory());
  } catch (const std::system_error&) {
    return inJob(client.jobDirectory());  // the job may have ended, and removed its directory, just now
  }
}

}  // namespace

void armWatch(const GuardClient& client) noexcept {
  if (guardClient.exchange(&client) == nullptr) {
    stopping();  // its first call must come before the program has started threads
    beforeAbortSignal<beforeSignal>();
    atThreadExit([](void*) {
      if (isMainThread()) drainGpu();
    });
    inForkedChildren([] {
      faultWatch = nullptr;
      starting.reset();
    });
  }
  if (driverStage() == DriverStage::initialized) startWatch();
}

void prepareWatch() noexcept {
  if (guardClient != nullptr && startedProcess != processId()) anchorUsersDumpFile();
}

void startWatch() noexcept {
  const GuardClient* client = guardClient;
  if (client == nullptr || isInFence || faultWatch != nullptr) return;
  const Unobtrusive unobtrusive;
  const TimedLock lock(starting, 10 * oneSecond);
  if (!lock.held() || startedProcess == processId() || driverStage() == DriverStage::notStarted) return;
  startedProcess = processId();
  try {
    FaultWatch* const watch = watchFor(*client);
    if (watch == nullptr) return;
    if (answersMkfifo) ifMemoryAllows([&] { watch->dumps.allowRequests(watch->driver); });
    watch->suddenEnd.start();
    faultWatch = watch;
    runAside([watch] { isInFence = true, watch->fence.lookOutForLostFaults(); });
    beforeStopSignals<beforeSignal>();
    stopping().locatorsPart = beforeWatchedStop;
  } catch (const std::exception& error) {
    client->standAside(error.what());
  }
}

int drainGpu() noexcept {
  return withFence([](Fence& fence) {
    const int fault = fence.drain();
    if (fault != 0) fence.awaitDump();
    fence.settle();
    return fault;
  });
}

void awaitOwnDump() noexcept {
  withFence([](Fence& fence) { return fence.awaitDump(), 0; });
}

bool beforeSuddenEnd() noexcept {
  // The driver notices a fault a few milliseconds late, or some tens beside other processes. This thread calls neither
  // the driver nor malloc, whose locks it may hold.
  FaultWatch* const watch = startedProcess == processId() ? faultWatch.load() : nullptr;
  if (watch == nullptr || !waitUntil(hasSignOfFault, 50 * millisecond)) return false;
  watch->suddenEnd.runWithin(50 * oneSecond);
  return sawUncheckedFault;
}

GPUCHECK_DETAIL_END
