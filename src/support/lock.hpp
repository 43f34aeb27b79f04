#pragma once

#include <pthread.h>

#include <ctime>

namespace gpucheck::detail {

/// Holds a mutex for a scope, or gives up after `seconds`: a stuck thread must not stop other threads' reports.
class TimedLock {
 public:
  TimedLock(pthread_mutex_t& mutex, int seconds) noexcept : mutex_(mutex) {
    timespec deadline{};
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += seconds;
    held_ = pthread_mutex_timedlock(&mutex_, &deadline) == 0;
  }
  TimedLock(const TimedLock&) = delete;
  TimedLock& operator=(const TimedLock&) = delete;
  ~TimedLock() {
    if (held_) pthread_mutex_unlock(&mutex_);
  }

  [[nodiscard]] bool held() const noexcept { return held_; }

 private:
  pthread_mutex_t& mutex_;
  bool held_;
};

}  // namespace gpucheck::detail
