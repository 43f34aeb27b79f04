#include "locate/fence/fence.hpp"

#include <algorithm>
#include <utility>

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

}  // namespace

Fence::Fence(const cu::Api& driver, DumpSigns& dump, const FenceTimings& timings) noexcept
    : driver_(driver), dump_(dump), timings_(timings) {
  int version = 0;
  isNeeded_ = !succeeded(driver_.driverGetVersion(&version)) || version < timings_.unneededFrom;
}

template <class Action>
int Fence::inContext(cu::CUcontext context, Action action) noexcept {
  if (context == currentContext(driver_)) return action();
  if (!succeeded(driver_.ctxPush(context))) return 0;
  const int fault = action();
  driver_.ctxPop(&context);
  return fault;
}

template <class Action>
int Fence::inEachContext(Action action) noexcept {
  int count = 0;
  if (!succeeded(driver_.deviceGetCount(&count))) return 0;
  auto* const current = currentContext(driver_);
  int fault = current != nullptr ? action() : 0;
  for (int device = 0; device < count && fault == 0; ++device) {
    unsigned flags = 0;
    int isActive = 0;
    cu::CUcontext context = nullptr;
    if (!succeeded(driver_.primaryGetState(device, &flags, &isActive)) || isActive == 0 ||
        !succeeded(driver_.primaryRetain(&context, device)))
      continue;
    if (context != current) fault = inContext(context, action);
    driver_.primaryRelease(device);
  }
  return fault;
}

bool Fence::hasSeveralDevices() const noexcept {
  int count = 0;
  return succeeded(driver_.deviceGetCount(&count)) && count > 1;
}

unsigned long long Fence::currentContextId() const noexcept {
  auto* const context = currentContext(driver_);
  unsigned long long id = 0;
  return context != nullptr && succeeded(driver_.ctxGetId(context, &id)) ? id : noContext;
}

int Fence::afterWait() noexcept { return fence(Need::recentProof); }

int Fence::afterDeviceWait(cu::CUcontext given) noexcept {
  auto* const current = currentContext(driver_);
  return fence(given == nullptr || given == current ? Need::recentAnswer : Need::recentProof, current);
}

int Fence::afterStreamWait(cu::CUstream stream) noexcept {
  cu::CUcontext context = nullptr;
  // The default streams are small numbers, and belong to the current context.
  const bool isCreated = reinterpret_cast<std::uintptr_t>(stream) > 2;
  if (!isCreated || !succeeded(driver_.streamGetCtx(stream, &context))) return afterWait();
  return fence(Need::recentProof, context);
}

int Fence::afterEventWait() noexcept {
  if (currentContext(driver_) != nullptr && !hasSeveralDevices()) return afterWait();
  return inEachContext([this] { return afterWait(); });
}

/// Some of a context's later streams cannot be made while a kernel runs, so the fence's own is made early.
void Fence::afterStreamMade(cu::CUstream stream) noexcept {
  const Unobtrusive unobtrusive;
  const unsigned long long id = currentContextId();
  if (!isNeeded_ || id == noContext) return;
  programStreams_.add(id, stream);
  Watch& watch = watches_[id % watches_.size()];
  if (const TimedLock lock(watch.mutex, 0); lock.held()) {
    watch.turnTo(id);
    makeStream(watch);
  }
}

void Fence::beforeStreamDestroyed(cu::CUstream stream) noexcept {
  const Unobtrusive unobtrusive;
  const RelaxedCapture relaxed(driver_);
  programStreams_.remove(driver_, currentContextId(), stream);
}

int Fence::drain() noexcept {
  return inEachContext([this] { return drainCurrent(); });
}

int Fence::look() noexcept {
  return inEachContext([this] { return fence(Need::freshProof); });
}

/// Another thread may have finished it.
bool Fence::isDumpOver() const noexcept { return !dump_.hasBegun() || !dump_.isToCome(); }

void Fence::finishDump() noexcept {
  const TimedLock lock(finishing_, timings_.dump);
  if (!lock.held() || !dump_.hasBegun()) return;
  dumpedFault_ = dump_.faultCode();
  heldSince_ = faultSeenAt_ = steadyTime();
  dumpWasAwaited_ = true;
  dump_.moveOn();
}

void Fence::awaitDump() noexcept {
  const Unobtrusive unobtrusive;
  const auto hasBegun = [this] { return dumpWasAwaited_ || dump_.hasBegun(); };
  if (!dumpWasAwaited_ && dump_.isToCome()) waitUntil(hasBegun, timings_.earlyFault);
  waitUntil([this] { return isDumpOver(); }, timings_.dump, 5 * millisecond);
  finishDump();
  dumpWasAwaited_ = true;
  if (!isNeverReturned_) heldSince_ = 0;
}

void Fence::settle() noexcept {
  if (faultSeenAt_ == 0) return;
  waitUntil([this] { return steadyTime() - faultSeenAt_ > timings_.settle; }, timings_.settle, 10 * millisecond);
}

void Fence::startAfresh() noexcept {
  heldSince_ = 0;
  dumpWasAwaited_ = false;
  isNeverReturned_ = false;
}

int Fence::usualStatus(int status) const noexcept {
  const bool isAssert = dumpedFault_ == static_cast<int>(DriverStatus::assert) && dumpWasAwaited_;
  return isAssert && status == static_cast<int>(DriverStatus::launchFailed) ? dumpedFault_.load() : status;
}

int Fence::fence(Need need) noexcept { return fence(need, currentContext(driver_)); }

int Fence::fence(Need need, cu::CUcontext context) noexcept {
  const Microseconds waitEnded = steadyTime();
  unsigned long long id = 0;
  if (!isNeeded_ || context == nullptr || !succeeded(driver_.ctxGetId(context, &id))) return 0;
  Watch& watch = watches_[id % watches_.size()];
  const Microseconds age =
      watch.contextId == id && need != Need::freshProof ? waitEnded - watch.provenAt : timings_.proofLasts;
  if (age < timings_.renewAfter && age < timings_.proofLasts) return 0;

  // One thread at a time asks the GPU. The others wait for its answer only if they need it.
  const Unobtrusive unobtrusive;
  const bool needsAnswer = age >= timings_.proofLasts;
  do {
    const TimedLock lock(watch.mutex, needsAnswer ? 4 * timings_.dump : 0);
    if (!lock.held()) continue;
    watch.turnTo(id);
    const RelaxedCapture relaxed(driver_);
    return inContext(context, [&] { return prove(watch, need, waitEnded); });
  } while (needsAnswer && need != Need::freshProof);
  return 0;
}

void Fence::Watch::turnTo(unsigned long long id) noexcept {
  if (contextId == id) return;
  provenAt = longAgo;
  recordedAt = 0;
  stream = event = nullptr;
  isStuck = false;
  contextId = id;
}

int Fence::prove(Watch& watch, Need need, Microseconds waitEnded) noexcept {
  const auto covers = [&](Microseconds time) {
    return need == Need::freshProof ? time >= waitEnded : waitEnded - time < timings_.proofLasts;
  };
  // An event also completes once a dump is over, so it proves nothing before the dump writer has been looked for.
  if (watch.recordedAt != 0 && driver_.eventQuery(watch.event) != DriverStatus::notReady) {
    if (const int fault = faultIn(watch)) return fault;
    watch.provenAt = std::max(watch.provenAt.load(), std::exchange(watch.recordedAt, 0));
    watch.isStuck = false;
  }
  if (covers(watch.provenAt)) {
    if (watch.recordedAt == 0 && waitEnded - watch.provenAt >= timings_.renewAfter) record(watch);
    return 0;
  }

  const Microseconds patience = watch.isStuck ? timings_.stuckPatience : timings_.patience;
  const bool isOnItsWay = (watch.recordedAt != 0 && covers(watch.recordedAt)) || record(watch);
  if (!isOnItsWay) {
    if (const int fault = faultCodeIn(contextHealth(driver_))) return fault;
    waitUntil([this] { return dump_.hasBegun(); }, patience, 200);
  }
  bool isComplete = isOnItsWay && completes(watch.event, patience);
  if (const int fault = faultIn(watch)) return fault;
  if (!isComplete && isOnItsWay && need != Need::freshProof &&
      (need == Need::recentAnswer || programStreams_.areIdle(driver_, watch.contextId))) {
    if (const int fault = awaitAnswer(watch)) return fault;
    isComplete = true;
  }
  watch.isStuck = !isComplete;
  // Without an answer, only the kernels that ended well before now are cleared.
  watch.provenAt = isComplete ? std::exchange(watch.recordedAt, 0) : steadyTime() - patience / 2 - timings_.proofLasts;
  return 0;
}

/// For when nothing of the program's can be in the event's way. Either other processes hold the GPU, or the driver has
/// lost this one's fault. A dump on request would show which, but it would end a sound context.
int Fence::awaitAnswer(Watch& watch) noexcept {
  for (bool isFirst = true;; isFirst = false) {
    const bool isComplete = completes(watch.event, timings_.silence);
    if (const int fault = faultIn(watch); fault != 0 || isComplete) return fault;
    if (isFirst) dump_.sayOverdue();
  }
}

bool Fence::makeStream(Watch& watch) const noexcept {
  constexpr int highestPriority = -1000;
  return (watch.stream != nullptr ||
          succeeded(driver_.streamCreate(&watch.stream, cu::nonBlockingStream, highestPriority))) &&
         (watch.event != nullptr || succeeded(driver_.eventCreate(&watch.event, 0)));
}

bool Fence::record(Watch& watch) const noexcept {
  const Microseconds now = steadyTime();
  const bool isRecorded = makeStream(watch) && succeeded(driver_.eventRecord(watch.event, watch.stream));
  watch.recordedAt = isRecorded ? now : 0;
  return isRecorded;
}

/// Gives up after `limit`, unless a dump has begun.
bool Fence::completes(cu::CUevent event, Microseconds limit) const noexcept {
  const Microseconds start = steadyTime();
  while (driver_.eventQuery(event) == DriverStatus::notReady) {
    const Microseconds waited = steadyTime() - start;
    if (waited > timings_.dump || (waited > limit && !dump_.hasBegun())) return false;
    if (waited > timings_.proofLasts) sleepFor(200);
  }
  return true;
}

int Fence::faultIn(Watch& watch) noexcept {
  if (dump_.hasBegun()) {
    // The GPU goes on while a large dump is still being written.
    const auto isDone = [this] { return faultCodeIn(contextHealth(driver_)) != 0 || isDumpOver(); };
    waitUntil(isDone, timings_.dump, 2 * millisecond);
    if (const int fault = faultCodeIn(contextHealth(driver_))) return fault;
    finishDump();
  }
  if (heldSince_ != 0) return awaitHeldFault();
  // An event also stops being pending because the fault has surfaced, which may be before its dump.
  return watch.recordedAt != 0 ? faultCodeIn(driver_.eventQuery(watch.event)) : 0;
}

/// A fault ends every context on its GPU. So with one GPU, a dump that shows a fault fails this wait in any case.
int Fence::awaitHeldFault() noexcept {
  const auto faultOfContext = [this] { return faultCodeIn(contextHealth(driver_)); };
  const bool isCertain = dumpedFault_ != 0 && !hasSeveralDevices();
  const Microseconds since = heldSince_;
  for (;; sleepFor(500)) {
    if (const int fault = faultOfContext()) {
      faultSeenAt_ = steadyTime();
      return fault;
    }
    const Microseconds waited = steadyTime() - since;
    if (waited <= timings_.surface) continue;
    if (isCertain && waited > timings_.dump) {
      isNeverReturned_ = true;
      return dumpedFault_;
    }
    if (!isCertain && (dumpedFault_ == 0 || waited > timings_.dump || inEachContext(faultOfContext) != 0)) break;
  }
  heldSince_ = 0;
  return 0;
}

int Fence::drainCurrent() noexcept {
  if (!isNeeded_) return faultCodeIn(contextHealth(driver_));
  if (cu::CUevent event = nullptr; succeeded(driver_.eventCreate(&event, cu::untimedEvent))) {
    const RelaxedCapture relaxed(driver_);
    const DriverStatus recorded = driver_.ctxRecordEvent.function != nullptr  // from CUDA 12.5
                                      ? driver_.ctxRecordEvent(currentContext(driver_), event)
                                      : driver_.eventRecord(event, nullptr);
    if (succeeded(recorded)) completes(event, timings_.drain);
    driver_.eventDestroy(event);
  }
  const int fault = fence(Need::freshProof);
  return fault != 0 ? fault : faultCodeIn(contextHealth(driver_));
}

GPUCHECK_DETAIL_END
