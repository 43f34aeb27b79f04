// A host function is a wait too. One of the guard's goes ahead of each, and lasts until the driver has returned any
// fault that it holds back. The driver then leaves the program's own out, or gives it the fault.
#pragma once

#include <algorithm>

#include "locate/fence/watch.hpp"
#include "locate/fence/words.hpp"
#include "platform/helper.hpp"

GPUCHECK_DETAIL_BEGIN

/// A host function may not call the driver, so another thread does.
inline void holdStream(void* context) noexcept {
  FaultWatch* const watch = faultWatch;
  const auto wait = [context](Fence& fence) { return fence.afterWait(static_cast<cu::CUcontext>(context)); };
  if (watch != nullptr && watch->fence.mayHaveFaulted()) runWithRoom([&] { withFence(wait); });
}

inline void holdStreamAsCallback(cu::CUstream /*stream*/, DriverStatus /*status*/, void* context) noexcept {
  holdStream(context);
}

inline bool isCaptured(const cu::Api& driver, Word stream) noexcept {
  constexpr Word legacyStream = 1;
  constexpr Word perThreadStream = 2;  // for which null may stand
  auto* const asked = wordAs<cu::CUstream>(std::max(stream, perThreadStream));
  cu::CUstreamCaptureStatus status = cu::noCapture;
  if (stream != legacyStream) driver.streamGetCaptureId(asked, &status, nullptr, nullptr, nullptr, nullptr);
  return status != cu::noCapture;
}

/// Makes the program's call with the guard's function and data, and returns its status. A capture is left alone, since
/// its graph must not change.
inline int queueFenceAhead(Forwarded queue, Words words, bool isCallback) noexcept {
  const FaultWatch* const watch = faultWatch;
  cu::CUcontext context = nullptr;
  if (watch == nullptr || words[1] == 0 || isCaptured(watch->driver, words[0]) ||
      !succeeded(watch->driver.streamGetCtx(wordAs<cu::CUstream>(words[0]), &context)))
    return 0;
  words[1] = isCallback ? reinterpret_cast<Word>(holdStreamAsCallback) : reinterpret_cast<Word>(holdStream);
  words[2] = reinterpret_cast<Word>(context);
  return passOn(queue, words);
}

GPUCHECK_DETAIL_END
