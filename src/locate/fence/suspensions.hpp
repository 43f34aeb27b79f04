// The driver suspends each context for a dump, and then resumes it for some 25 ms before it returns the fault. A kernel
// would go on past its failed assert then, and later kernels would run. This keeps a context that has faulted
// suspended.
#pragma once

#include <vector>

#include "locate/fence/debug_session.hpp"
#include "platform/memory.hpp"
#include "platform/threads.hpp"

GPUCHECK_DETAIL_BEGIN

class Suspensions {
 public:
  /// For before the driver suspends a context. After that, a sound one's warps are paused too.
  void note(const DebugSession& session) noexcept {
    const TimedLock lock(mutex_, limit);
    if (!lock.held()) return;
    session.removeFrom(faulted_);
    if (session.signs().any()) ifMemoryAllows([&] { faulted_.push_back(session); });
  }

  /// For before the driver resumes a context after a dump. Returns whether that is to be left out.
  [[nodiscard]] bool keep(const DebugSession& session) noexcept {
    const TimedLock lock(mutex_, limit);
    if (!lock.held() || std::find(faulted_.begin(), faulted_.end(), session) == faulted_.end()) return false;
    keptSince_ = steadyTime();
    return true;
  }

  [[nodiscard]] bool haveLasted(Microseconds time) const noexcept { return keptSince_ < steadyTime() - time; }

  /// For once the fault has been returned.
  void forget() noexcept {
    if (const TimedLock lock(mutex_, limit); lock.held()) faulted_.clear();
    keptSince_ = INT64_MAX;
  }

  /// Driver 580 returns the fault without this, but another may not.
  void resume() noexcept {
    if (const TimedLock lock(mutex_, limit); lock.held())
      for (const DebugSession& session : faulted_)
        static_cast<void>(session.control(SessionCommand::resume, nullptr, 0));
  }

 private:
  static constexpr Microseconds limit = 30 * oneSecond;

  Mutex mutex_;
  std::vector<DebugSession> faulted_;
  std::atomic<Microseconds> keptSince_{INT64_MAX};
};

GPUCHECK_DETAIL_END
