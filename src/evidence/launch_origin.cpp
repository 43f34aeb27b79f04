// Asked before each checked launch: would a fault that it returns be its own kernel's?
#include <atomic>

#include "evidence/driver.hpp"
#include "evidence/process.hpp"

GPUCHECK_DETAIL_BEGIN

Origin launchOrigin() noexcept try {
  enum class Blocking { unread, no, yes };
  static std::atomic<Blocking> blocking{Blocking::unread};  // the driver reads its variable only once, too
  if (blocking.load(std::memory_order_relaxed) == Blocking::unread)
    blocking = launchesBlock() ? Blocking::yes : Blocking::no;
  if (blocking.load(std::memory_order_relaxed) == Blocking::no) return Origin::launch;

  // A thread with no context yet may be about to join one that is already dead.
  const Driver* driver = loadedDriver();
  const bool isSound = driver != nullptr && currentContext(*driver) != nullptr && succeeded(contextHealth(*driver));
  return isSound ? Origin::blockingLaunch : Origin::launch;
} catch (const std::bad_alloc&) {
  return Origin::launch;
}

GPUCHECK_DETAIL_END
