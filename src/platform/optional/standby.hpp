// A thread that waits to do one job for a signal handler. The handler could not start it, since that takes malloc.
#pragma once

#include <atomic>

#include "platform/helper.hpp"
#include "platform/optional/signals.hpp"
#include "platform/threads.hpp"

GPUCHECK_DETAIL_BEGIN

/// Once it has been started, it must never be destroyed.
class Standby {
 public:
  explicit Standby(void (*job)() noexcept) noexcept : job_(job) { bell_.reset(); }

  void start() noexcept {
    isStarted_ = runAside([this] {
      for (;; bell_.await(3600 * oneSecond)) {
        const unsigned asked = asked_;
        if (asked != done_) job_();
        done_ = asked;
      }
    });
  }

  /// Returns once the job has run from start to end, or after `limit`.
  void runWithin(Microseconds limit) noexcept {
    const unsigned asked = ++asked_;
    bell_.ring();
    if (isStarted_) waitUntil([&] { return done_ >= asked; }, limit);
  }

 private:
  void (*job_)() noexcept;
  Bell bell_;
  bool isStarted_ = false;
  std::atomic<unsigned> asked_{0};
  std::atomic<unsigned> done_{0};
};

GPUCHECK_DETAIL_END
