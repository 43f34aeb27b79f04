// A host function is a wait too. The guard queues one of its own in its place, which first waits for any fault that the
// driver holds back. It then does as the driver does: it leaves a host function out, and gives a callback the fault.
#pragma once

#include <algorithm>
#include <memory>
#include <new>

#include "locate/fence/watch.hpp"
#include "locate/fence/words.hpp"
#include "platform/helper.hpp"

GPUCHECK_DETAIL_BEGIN

struct HostCall {
  Forwarded function;
  Word data;
  cu::CUcontext context;
};

/// A host function may not call the driver, so another thread does.
inline int faultBefore(const HostCall& call) noexcept {
  FaultWatch* const watch = faultWatch;
  if (watch == nullptr || !watch->fence.mayHaveFaulted()) return 0;
  int fault = 0;
  runWithRoom([&] { fault = withFence([&](Fence& fence) { return fence.afterWait(call.context); }); });
  return watch->fence.usualStatus(fault);
}

inline void runHostFunction(void* queued) {
  const std::unique_ptr<HostCall> call(static_cast<HostCall*>(queued));
  if (faultBefore(*call) == 0) passOn(call->function, {call->data});
}

inline void runCallback(Word stream, int status, void* queued) {
  const std::unique_ptr<HostCall> call(static_cast<HostCall*>(queued));
  const int fault = faultBefore(*call);
  passOn(call->function, {stream, static_cast<Word>(fault != 0 ? fault : status), call->data});
}

inline bool mayBeCaptured(const cu::Api& driver, Word stream) noexcept {
  constexpr Word legacyStream = 1;
  constexpr Word perThreadStream = 2;  // for which null may stand
  if (stream == legacyStream) return false;
  auto* const asked = wordAs<cu::CUstream>(std::max(stream, perThreadStream));
  cu::CUstreamCaptureStatus status = cu::noCapture;
  return !succeeded(driver.streamGetCaptureId(asked, &status, nullptr, nullptr, nullptr, nullptr)) ||
         status != cu::noCapture;
}

/// Makes the program's call, and returns its status. A capture is left alone, since its graph must not change.
inline int queueHostCall(Forwarded queue, Words words, bool isCallback) {
  const FaultWatch* const watch = faultWatch;
  cu::CUcontext context = nullptr;
  if (watch == nullptr || words[1] == 0 || mayBeCaptured(watch->driver, words[0]) ||
      !succeeded(watch->driver.streamGetCtx(wordAs<cu::CUstream>(words[0]), &context)))
    return passOn(queue, words);
  auto* const call = new (std::nothrow) HostCall{wordAs<Forwarded>(words[1]), words[2], context};
  if (call == nullptr) return passOn(queue, words);
  words[1] = isCallback ? reinterpret_cast<Word>(runCallback) : reinterpret_cast<Word>(runHostFunction);
  words[2] = reinterpret_cast<Word>(call);
  const int status = passOn(queue, words);
  if (status != 0) delete call;
  return status;
}

GPUCHECK_DETAIL_END
