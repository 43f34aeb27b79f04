// The locator inside a program: turns dumps on, explains a fault to the check that meets it, and watches the exit.
#include <gpucheck/detail/hooks.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <gpucheck/locate.hpp>
#include <memory>
#include <mutex>
#include <utility>

#include "error/locator.hpp"
#include "locate/dump.hpp"
#include "locate/dump_place.hpp"
#include "locate/fence.h"
#include "locate/late_start.hpp"
#include "report/notice.hpp"
#include "support/lock.hpp"
#include "support/settings.hpp"

namespace gpucheck::detail {
namespace {

struct State {
  explicit State(bool keep) : place(keep) {}

  DumpPlace place;
  pthread_mutex_t reading = PTHREAD_MUTEX_INITIALIZER;
  std::optional<Fault> fault;
  std::atomic<bool> checkSawFault{false};
  std::atomic<bool> exitSawFault{false};
};

std::atomic<State*> armed{nullptr};  // never destroyed: static destructors fail checks too

void noticeOnce(std::initializer_list<std::string_view> parts) noexcept {
  static std::atomic<bool> said{false};
  if (!said.exchange(true)) notice(parts);
}

std::optional<Fault> take(const State& state, const std::string& path) {
  try {
    return state.place.take(path);
  } catch (const DumpError& error) {
    noticeOnce({"the fault cannot be located: ", path, ": ", error.what()});
    return std::nullopt;
  }
}

std::optional<Fault> ownFault(State& state) {
  const TimedLock lock(state.reading, 10);
  if (!lock.held()) return std::nullopt;
  if (state.fault) return state.fault;
  const std::vector<std::string> dumps = state.place.dumpsOf(getpid());
  if (dumps.empty()) {
    noticeOnce({"the fault cannot be located: the driver wrote no dump to ", state.place.pattern(),
                ". It writes none beside a debugger, sanitizer or profiler, or where it cannot write"});
  } else {
    state.fault = take(state, dumps.back());
  }
  state.place.cleanUp();  // now, since an uncaught exception runs no exit handler
  return state.fault;
}

std::optional<Fault> explain(Cause cause) {
  State* state = armed;
  if (state == nullptr) return std::nullopt;
  if (cause == Cause::noDriver || cause == Cause::stubDriver) {
    noticeOnce({"faults cannot be located without a driver"});
    state->place.cleanUp();
  }
  if (cause != Cause::earlierFault && cause != Cause::kernelFault) return std::nullopt;
  state->checkSawFault = true;
  return ownFault(*state);
}

void cleanUp() noexcept {
  if (const State* state = armed) state->place.cleanUp();
}

void drain() noexcept {
  State& state = *armed;
  if (!state.checkSawFault && !state.exitSawFault) state.exitSawFault = gpucheckDrain() != 0;
}

void reportAtExit(int exitCode, void* /*unused*/) {
  State& state = *armed;
  bool isUnreported = false;
  try {
    isUnreported = !state.checkSawFault && (state.exitSawFault || !state.place.dumpsOf(getpid()).empty());
    if (isUnreported) {
      const std::optional<Fault> fault = ownFault(state);
      reportUncheckedFault(fault ? &*fault : nullptr);
    }
  } catch (const std::bad_alloc&) {
    if (isUnreported) reportUncheckedFault(nullptr);
  }
  cleanUp();
  if (!isUnreported || exitCode != 0) return;
  std::fflush(nullptr);
  _exit(EXIT_FAILURE);
}

void arm(bool keep) {
  const DriverStage stage = driverStage();
  if (stage == DriverStage::hasContext)
    throw std::runtime_error("it was turned on too late, after the first CUDA context was made");
  auto state = std::make_unique<State>(keep);
  if (stage == DriverStage::initialized && !enableDumpsInDriver(state->place.pattern())) {
    state->place.cleanUp();
    throw std::runtime_error("this driver cannot turn dumps on after cuInit");
  }
  if (stage == DriverStage::notStarted) state->place.exportToEnvironment();
  armed = state.release();
  on_exit(reportAtExit, nullptr);
  gpucheckAtThreadExit([](void*) { drain(); });
}

constexpr Locator locator{explain, cleanUp};

__attribute__((constructor(102))) void start() {
  setLocator(&locator);
  if (environmentFlag("GPUCHECK_LOCATE")) locateFaults();
}

}  // namespace
}  // namespace gpucheck::detail

bool gpucheck::locateFaults(Dumps dumps) noexcept {
  using namespace detail;
  static std::mutex mutex;
  static bool tried = false;
  const std::lock_guard lock(mutex);
  if (State* state = armed; state != nullptr && dumps == Dumps::keep) state->place.keepDumps();
  if (std::exchange(tried, true)) return armed != nullptr;
  try {
    arm(environmentFlag("GPUCHECK_LOCATE_KEEP") || dumps == Dumps::keep);
  } catch (const std::exception& error) {
    noticeOnce({"the fault locator is off: ", error.what()});
  }
  return armed != nullptr;
}

int gpucheckDetailAwaitLateFault(int deviceIsIdle) try {
  using namespace gpucheck::detail;
  const State* state = armed;
  if (state == nullptr) return 0;
  // Once the driver runs, this comes before its own handler. It covers an exit from another thread.
  if (static std::atomic<bool> registered{false}; deviceIsIdle != 0 && !registered && !registered.exchange(true))
    std::atexit(drain);
  return gpucheckFence(deviceIsIdle != 0) && !state->checkSawFault && !state->place.dumpsOf(getpid()).empty()
             ? gpucheckAwaitFault()
             : 0;
} catch (const std::bad_alloc&) {
  return 0;
}

int gpucheckDetailDrainDevices() { return gpucheck::detail::armed != nullptr ? gpucheckDrain() : 0; }
