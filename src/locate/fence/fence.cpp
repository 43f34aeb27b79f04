#include "locate/fence/fence.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

/// Or a query would break another thread's stream capture.
class RelaxedCapture {
 public:
  explicit RelaxedCapture(const cu::Api& driver) noexcept : driver_(driver) { driver_.exchangeCaptureMode(&mode_); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { driver_.exchangeCaptureMode(&mode_); }

 private:
  const cu::Api& driver_;
  cu::CUstreamCaptureMode mode_ = cu::relaxedCapture;
};

int faultCodeIn(DriverStatus status) noexcept {
  const bool isFault = status >= DriverStatus::illegalAddress && status <= DriverStatus::tensorMemoryLeak &&
                       status != DriverStatus::contextIsDestroyed;
  return isFault ? static_cast<int>(status) : 0;
}

template <class Action>
int inContext(const cu::Api& driver, cu::CUcontext context, Action action) noexcept {
  if (context == nullptr || context == currentContext(driver)) return action();
  if (!succeeded(driver.ctxPush(context))) return 0;
  const int fault = action();
  driver.ctxPop(&context);
  return fault;
}

/// In the current context and in each primary one, until `action` gives a fault.
template <class Action>
int inEachContext(const cu::Api& driver, Action action) noexcept {
  int count = 0;
  if (!succeeded(driver.deviceGetCount(&count))) return 0;
  auto* const current = currentContext(driver);
  int fault = current != nullptr ? action() : 0;
  for (int device = 0; device < count && fault == 0; ++device) {
    unsigned flags = 0;
    int isActive = 0;
    cu::CUcontext context = nullptr;
    if (!succeeded(driver.primaryGetState(device, &flags, &isActive)) || isActive == 0 ||
        !succeeded(driver.primaryRetain(&context, device)))
      continue;
    if (context != current) fault = inContext(driver, context, action);
    driver.primaryRelease(device);
  }
  return fault;
}

bool hasAnyContextFailed(const cu::Api& driver) noexcept {
  return inEachContext(driver, [&] { return faultCodeIn(contextHealth(driver)); }) != 0;
}

}  // namespace

/// Another thread may be dealing with the fault. It sets dumpWasAwaited_ before it clears a sign, so that is read last.
bool Fence::mayHaveFaulted() noexcept {
  const Microseconds now = steadyTime();
  if (smErrors_.areNeeded()) smErrors_.ask(now - timings_.answerLasts);
  if (noDumpAt_ <= now - timings_.answerLasts) {
    const Unobtrusive unobtrusive;
    if (dump_.hasBegun()) return true;
    noDumpAt_ = now;
  }
  return isDumpDue() || dumpWasAwaited_;
}

bool Fence::hasOneDevice() const noexcept {
  int count = 0;
  return succeeded(driver_.deviceGetCount(&count)) && count == 1;
}

void Fence::forgetSigns() noexcept {
  pageFaults_.forget();
  smErrors_.forget();
}

/// A fault ends every context on its GPU. So with one GPU, a dump that shows a fault fails this wait in any case.
template <class FaultOf>
int Fence::awaitHeldFault(FaultOf faultOf) noexcept {
  const bool isCertain = dumpedFault_ != 0 && hasOneDevice();
  for (const Microseconds since = heldSince_;; sleepFor(500)) {
    if (const int fault = faultOf()) {
      faultSeenAt_ = steadyTime();
      return fault;
    }
    const Microseconds waited = steadyTime() - since;
    if (waited <= timings_.surface) continue;
    if (waited > timings_.dump || (!isCertain && (dumpedFault_ == 0 || hasAnyContextFailed(driver_)))) break;
  }
  if (isCertain) neverReturned_ = dumpedFault_.load();
  heldSince_ = 0;
  return 0;
}

/// `faultOf` gives the fault that the driver returns for what was waited for, or 0.
template <class FaultOf>
int Fence::awaitFault(FaultOf faultOf) noexcept {
  const Unobtrusive unobtrusive;
  if (!waitUntil([&] { return !isDumpDue() || dump_.hasBegun() || faultOf() != 0; }, timings_.lost)) recoverLostFault();
  if (dump_.hasBegun()) {
    // The GPU goes on while a large dump is still being written.
    waitUntil([&] { return faultOf() != 0 || isDumpOver(); }, timings_.dump, 2 * millisecond);
    if (const int fault = faultOf()) return fault;
    finishDump();
  }
  const int fault = heldSince_ != 0 ? awaitHeldFault(faultOf) : faultOf();
  return fault != 0 ? fault : neverReturned_.load();
}

int Fence::awaitFaultIn(cu::CUcontext context) noexcept {
  const auto faultOfContext = [this] { return faultCodeIn(contextHealth(driver_)); };
  return inContext(driver_, context, [&] { return awaitFault(faultOfContext); });
}

/// Driver 580 can lose a fault that comes beside another process's. A dump on request finds it again.
void Fence::recoverLostFault() noexcept {
  const TimedLock lock(finishing_, timings_.dump);
  smErrors_.ask(steadyTime());
  if (!isDumpDue() || dump_.hasBegun()) return;
  // The sign may be left over from a fault that has surfaced on another GPU.
  const bool isLost = dumpWasAwaited_ ? smErrors_.any() : !hasAnyContextFailed(driver_);
  if (isLost && dump_.request() && waitUntil([this] { return dump_.hasBegun(); }, timings_.lost)) return;
  if (isLost) neverReturned_ = static_cast<int>(DriverStatus::illegalAddress);
  dumpWasAwaited_ = true;
  forgetSigns();
}

/// A lost device assert leaves no error, only warps that stay paused. A dump would end a sound context, so it is not
/// requested unless every answer in a long row shows them, and no earlier fault could have left them.
void Fence::recoverLostAssert() noexcept {
  const auto isNotLost = [this] {
    smErrors_.ask(steadyTime());
    return !smErrors_.arePaused() || isDumpDue() || dump_.hasBegun() || dumpWasAwaited_;
  };
  if (waitUntil(isNotLost, timings_.lost, 10 * millisecond)) return;
  const TimedLock lock(finishing_, timings_.dump);
  if (!isNotLost() && !hasAnyContextFailed(driver_) && dump_.request())
    waitUntil([this] { return dump_.hasBegun(); }, timings_.lost);
}

void Fence::lookOutForLostFaults() noexcept {
  const auto isOnItsWay = [this] { return !isDumpDue() || dump_.hasBegun(); };
  for (;;) {
    sleepFor(timings_.lost);
    if (suspensions_.haveLasted(timings_.lost)) {
      if (!hasAnyContextFailed(driver_)) suspensions_.resume();
      suspensions_.forget();
    }
    recoverLostAssert();
    if (!waitUntil(isOnItsWay, timings_.lost, 10 * millisecond)) recoverLostFault();
  }
}

int Fence::afterWait(cu::CUcontext context) noexcept { return mayHaveFaulted() ? awaitFaultIn(context) : 0; }

int Fence::afterStreamWait(cu::CUstream stream) noexcept {
  if (!mayHaveFaulted()) return 0;
  cu::CUcontext context = nullptr;
  // The default streams are small numbers, and belong to the current context.
  if (reinterpret_cast<std::uintptr_t>(stream) > 2) driver_.streamGetCtx(stream, &context);
  return awaitFaultIn(context);
}

/// The driver does not tell an event's context. A query returns that context's fault, even if nothing was recorded.
int Fence::afterEventWait(cu::CUevent event) noexcept {
  if (!mayHaveFaulted()) return 0;
  const RelaxedCapture relaxed(driver_);
  return awaitFault([&] { return faultCodeIn(driver_.eventQuery(event)); });
}

void Fence::awaitKernels() noexcept {
  cu::CUevent event = nullptr;
  if (!succeeded(driver_.eventCreate(&event, cu::untimedEvent))) return;
  const RelaxedCapture relaxed(driver_);
  const DriverStatus recorded = driver_.ctxRecordEvent.function != nullptr  // from CUDA 12.5
                                    ? driver_.ctxRecordEvent(currentContext(driver_), event)
                                    : driver_.eventRecord(event, nullptr);
  const auto isOver = [&] {
    return driver_.eventQuery(event) != DriverStatus::notReady || isDumpDue() || dump_.hasBegun();
  };
  if (succeeded(recorded)) waitUntil(isOver, timings_.drain, 200);
  driver_.eventDestroy(event);
}

int Fence::drain() noexcept {
  inEachContext(driver_, [this] { return awaitKernels(), 0; });
  return look();
}

int Fence::look() noexcept {
  recoverLostAssert();
  return inEachContext(driver_, [this] { return awaitFaultIn(nullptr); });
}

/// Another thread may have finished it.
bool Fence::isDumpOver() const noexcept { return !dump_.hasBegun() || !dump_.isToCome(); }

void Fence::finishDump() noexcept {
  const TimedLock lock(finishing_, timings_.dump);
  if (!lock.held() || !dump_.hasBegun()) return;
  dumpedFault_ = dump_.faultCode();
  heldSince_ = faultSeenAt_ = steadyTime();
  dumpWasAwaited_ = true;
  forgetSigns();
  dump_.moveOn();
}

void Fence::awaitDump() noexcept {
  const Unobtrusive unobtrusive;
  const auto hasBegun = [this] { return dumpWasAwaited_ || dump_.hasBegun(); };
  if (!dumpWasAwaited_ && dump_.isToCome()) waitUntil(hasBegun, timings_.earlyFault);
  waitUntil([this] { return isDumpOver(); }, timings_.dump, 5 * millisecond);
  finishDump();
  if (!dumpWasAwaited_.exchange(true)) forgetSigns();
  if (neverReturned_ == 0) suspensions_.forget();
  heldSince_ = 0;
}

void Fence::settle() noexcept {
  if (faultSeenAt_ == 0) return;
  waitUntil([this] { return steadyTime() - faultSeenAt_ > timings_.settle; }, timings_.settle, 10 * millisecond);
}

void Fence::startAfresh() noexcept {
  if (!dumpWasAwaited_) return;
  forgetSigns();
  heldSince_ = neverReturned_ = 0;
  dumpWasAwaited_ = false;
}

int Fence::usualStatus(int status) const noexcept {
  const bool isAssert = dumpedFault_ == static_cast<int>(DriverStatus::assert) && dumpWasAwaited_;
  return isAssert && status == static_cast<int>(DriverStatus::launchFailed) ? dumpedFault_.load() : status;
}

GPUCHECK_DETAIL_END
