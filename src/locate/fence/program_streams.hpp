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
      loseTrack();
    }
  }

  /// For before a stream is destroyed. Nothing answers for its work after that, which may go on.
  void remove(const cu::Api& driver, unsigned long long contextId, cu::CUstream stream) noexcept {
    if (!areAllKnown_) return;
    const TimedLock lock(mutex_, oneSecond);
    for (std::size_t i = 0; lock.held() && i < count_; ++i) {
      if (streams_[i].contextId != contextId || streams_[i].stream != stream || !isIdle(driver, stream)) continue;
      streams_[i] = streams_[--count_];
      return;
    }
    loseTrack();
  }

  void loseTrack() noexcept { areAllKnown_ = false; }

  /// Of the current context. It is false where that is not certain.
  [[nodiscard]] bool areIdle(const cu::Api& driver, unsigned long long contextId) noexcept {
    const TimedLock lock(mutex_, oneSecond);
    // The legacy stream also answers for each thread's default stream.
    return lock.held() &&
           std::all_of(streams_.begin(), streams_.begin() + count_,
                       [&](const Made& made) { return made.contextId != contextId || isIdle(driver, made.stream); }) &&
           isIdle(driver, nullptr);
  }

 private:
  struct Made {
    unsigned long long contextId;
    cu::CUstream stream;
  };

  /// A query would break a capture.
  bool isIdle(const cu::Api& driver, cu::CUstream stream) const noexcept {
    cu::CUstreamCaptureStatus capture = cu::noCapture;
    return areAllKnown_ && succeeded(driver.streamGetCaptureId(stream, &capture, nullptr, nullptr, nullptr, nullptr)) &&
           capture == cu::noCapture && succeeded(driver.streamQuery(stream));
  }

  Mutex mutex_;
  std::array<Made, 1024> streams_{};
  std::size_t count_ = 0;
  std::atomic<bool> areAllKnown_{true};
};

GPUCHECK_DETAIL_END
