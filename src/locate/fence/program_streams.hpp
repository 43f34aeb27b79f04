// Tells whether the program has any work left on the GPU. A wait for the context could not, since it would cover the
// fence's own event too.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>

#include "evidence/driver_api.hpp"
#include "platform/threads.hpp"

GPUCHECK_DETAIL_BEGIN

class ProgramStreams {
 public:
  void add(unsigned long long contextId, cu::CUstream stream) noexcept {
    const TimedLock lock(mutex_, oneSecond);
    if (lock.held() && count_ < streams_.size()) {
      streams_[count_++] = {contextId, stream};
    } else {
      areAllKnown_ = false;
    }
  }

  /// For when there may be work that no listed stream answers for, as before a stream is destroyed.
  void loseTrack() noexcept {
    if (!areAllKnown_) return;
    const TimedLock lock(mutex_, oneSecond);
    areAllKnown_ = false;
  }

  /// Of the current context. It is false where that is not certain.
  [[nodiscard]] bool areIdle(const cu::Api& driver, unsigned long long contextId) noexcept {
    const auto isIdle = [&](cu::CUstream stream) {
      cu::CUstreamCaptureStatus capture = cu::noCapture;
      return areAllKnown_ &&
             succeeded(driver.streamGetCaptureId(stream, &capture, nullptr, nullptr, nullptr, nullptr)) &&
             capture == cu::noCapture && succeeded(driver.streamQuery(stream));  // a query would break a capture
    };
    const TimedLock lock(mutex_, oneSecond);
    // The legacy stream also answers for each thread's default stream.
    return lock.held() &&
           std::all_of(streams_.begin(), streams_.begin() + count_,
                       [&](const Made& made) { return made.contextId != contextId || isIdle(made.stream); }) &&
           isIdle(nullptr);
  }

 private:
  struct Made {
    unsigned long long contextId;
    cu::CUstream stream;
  };

  Mutex mutex_;
  std::array<Made, 1024> streams_{};
  std::size_t count_ = 0;
  std::atomic<bool> areAllKnown_{true};
};

GPUCHECK_DETAIL_END
