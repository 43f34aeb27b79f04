// The fence on the stand-in driver. Its timings are set so that no result depends on how fast this machine is.
#include "locate/fence/fence.hpp"

#include <array>
#include <cstdlib>
#include <future>
#include <thread>

#include "../capture.hpp"
#include "../stand_in/driver.hpp"

using namespace gpucheck::detail;

namespace {

constexpr Microseconds forEver = 3600 * oneSecond;

struct Signs final : DumpSigns {
  [[nodiscard]] bool hasBegun() const noexcept override { return standIn()->dumpHasBegun; }
  [[nodiscard]] bool isToCome() const noexcept override { return !isWhole; }
  [[nodiscard]] int faultCode() const noexcept override { return code; }
  void moveOn() noexcept override { standIn()->dumpHasBegun = false; }

  void sayOverdue() noexcept override {
    ++timesOverdue;
    standIn()->killContext();
    standIn()->queueIsBusy = false;
  }

  int timesOverdue = 0;
  bool isWhole = false;
  int code = 0;
} signs;

Fence fenceWith(const FenceTimings& timings) {
  signs = {};
  cu::Api driver;
  driver.bind(Module::loaded(cu::soname));
  standIn()->streamsMade = standIn()->eventsRecorded = standIn()->contextDrains = 0;
  return {driver, signs, timings};
}

FenceTimings proofLasting(Microseconds time) {
  FenceTimings timings;
  timings.proofLasts = timings.renewAfter = time;
  return timings;
}

/// What a wait gives when the event gets no answer. The fault comes only once the user has been told to expect it.
template <class Prepare, class Wait>
int unanswered(Prepare prepare, Wait wait) {
  FenceTimings timings = proofLasting(0);
  timings.patience = timings.stuckPatience = timings.silence = timings.drain = millisecond;
  Fence fence = fenceWith(timings);
  prepare(fence);
  standIn()->queueIsBusy = true;
  const int status = wait(fence);
  CHECK(signs.timesOverdue == (status != 0 ? 1 : 0));
  standIn()->queueIsBusy = standIn()->kernelRuns = standIn()->isCapturing = false;
  standIn()->busyStream = nullptr;
  standIn()->reviveContext();
  return status;
}

auto* const someStream = reinterpret_cast<cu::CUstream>(&signs);
void makeStream(Fence& fence) { fence.afterStreamMade(someStream); }
void makeBusyStream(Fence& fence) { makeStream(fence), standIn()->busyStream = someStream; }
int plainWait(Fence& fence) { return fence.afterWait(); }

}  // namespace

TEST_CASE("threads that wait together share one stream and one proof") {
  Fence fence = fenceWith(proofLasting(forEver));
  std::vector<std::thread> threads(8);
  for (std::thread& thread : threads) thread = std::thread([&] { fence.afterWait(); });
  for (std::thread& thread : threads) thread.join();
  CHECK(standIn()->streamsMade == 1);
  CHECK(standIn()->eventsRecorded == 1);
}

TEST_CASE("a proof that has run out is renewed at every wait, however busy the queue is") {
  FenceTimings timings = proofLasting(0);
  timings.patience = timings.stuckPatience = millisecond;
  Fence fence = fenceWith(timings);
  standIn()->queueIsBusy = standIn()->kernelRuns = true;
  for (int i = 0; i < 5; ++i) CHECK(fence.afterWait() == 0);
  standIn()->queueIsBusy = standIn()->kernelRuns = false;
  CHECK(standIn()->eventsRecorded == 5);
}

TEST_CASE("no wait passes without an answer once the program has no work left") {
  CHECK(unanswered(makeStream, plainWait) == 700);
  CHECK(unanswered(makeStream, [](Fence& fence) { return fence.afterEventWait(); }) == 700);
  CHECK(unanswered(makeStream, [](Fence& fence) { return fence.afterStreamWait(nullptr); }) == 700);
  CHECK(unanswered(makeBusyStream, [](Fence& fence) { return fence.afterDeviceWait(nullptr); }) == 700);
  CHECK(unanswered([](Fence& fence) { makeBusyStream(fence), standIn()->reviveContext(); }, plainWait) == 700);
}

TEST_CASE("a wait goes on if work that it did not cover may be in the event's way") {
  auto* const otherContext = reinterpret_cast<cu::CUcontext>(&signs);
  CHECK(unanswered(makeBusyStream, plainWait) == 0);
  CHECK(unanswered(makeBusyStream, [&](Fence& fence) { return fence.afterDeviceWait(otherContext); }) == 0);
  CHECK(unanswered([](Fence&) { standIn()->kernelRuns = true; }, plainWait) == 0);
  CHECK(unanswered([](Fence& fence) { fence.loseTrackOfStreams(); }, plainWait) == 0);
  const auto makeTooMany = [](Fence& fence) {
    for (int i = 0; i < 2000; ++i) makeStream(fence);
  };
  CHECK(unanswered(makeTooMany, plainWait) == 0);
}

TEST_CASE("a destroyed stream counts only if it had work left") {
  const auto comeAndGo = [](Fence& fence) {
    for (int i = 0; i < 2000; ++i) makeStream(fence), fence.beforeStreamDestroyed(someStream);
    standIn()->busyStream = someStream;  // its address may be anything now
  };
  const auto goBusy = [](Fence& fence) {
    makeBusyStream(fence);
    fence.beforeStreamDestroyed(someStream);
    standIn()->busyStream = nullptr;
  };
  CHECK(unanswered(comeAndGo, plainWait) == 700);
  CHECK(unanswered(goBusy, plainWait) == 0);
}

TEST_CASE("a stream that is being captured is not queried") {
  standIn()->questions = 0;
  CHECK(unanswered([](Fence& fence) { makeStream(fence), standIn()->isCapturing = true; }, plainWait) == 0);
  CHECK(standIn()->questions == 0);
}

TEST_CASE("an exit does not wait for an answer") {
  CHECK(unanswered(makeStream, [](Fence& fence) { return fence.drain(); }) == 0);
}

TEST_CASE("the fence's stream is made right after the program's first, and only then") {
  Fence fence = fenceWith({});
  makeStream(fence);
  CHECK(standIn()->streamsMade == 1);
  makeStream(fence);
  CHECK(fence.afterWait() == 0);
  CHECK(standIn()->streamsMade == 1);
}

TEST_CASE("a thread that waits beside the one which asks does not pass either") {
  FenceTimings timings = proofLasting(0);
  timings.patience = timings.dump = millisecond;
  Fence fence = fenceWith(timings);
  standIn()->queueIsBusy = true;
  std::array<std::future<int>, 2> waits;
  for (auto& wait : waits) wait = std::async(std::launch::async, [&] { return fence.afterWait(); });
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  standIn()->killContext();
  standIn()->queueIsBusy = false;
  for (auto& wait : waits) CHECK(wait.get() == 700);
  standIn()->reviveContext();
}

TEST_CASE("a proof that is getting old is renewed without waiting") {
  FenceTimings timings = proofLasting(forEver);
  timings.renewAfter = 0;
  timings.patience = forEver;
  Fence fence = fenceWith(timings);
  fence.afterWait();
  standIn()->queueIsBusy = true;
  for (int i = 0; i < 5; ++i) fence.afterWait();
  standIn()->queueIsBusy = false;
  CHECK(standIn()->eventsRecorded == 2);
}

TEST_CASE("an event that ends in a fault proves nothing, though no dump has begun") {
  FenceTimings timings = proofLasting(forEver);
  timings.renewAfter = 0;
  Fence fence = fenceWith(timings);
  CHECK(fence.afterWait() + fence.afterWait() == 0);
  standIn()->killContext();
  CHECK(fence.afterWait() == 700);
  standIn()->reviveContext();
}

TEST_CASE("a driver that does not hold faults back is left alone") {
  FenceTimings timings;
  timings.unneededFrom = 13000;
  Fence fence = fenceWith(timings);
  CHECK(fence.afterWait() + fence.drain() == 0);
  CHECK(standIn()->eventsRecorded + standIn()->contextDrains == 0);
}

TEST_CASE("a dump that shows a fault fails every wait, even if the driver never returns the fault") {
  FenceTimings timings = proofLasting(0);
  timings.surface = timings.dump = millisecond;
  for (const int code : {0, 719}) {
    Fence fence = fenceWith(timings);
    standIn()->dumpHasBegun = true;
    signs.isWhole = true;
    signs.code = code;
    CHECK(fence.afterWait() == code);
    fence.awaitDump();
    CHECK(fence.afterWait() == code);
    fence.startAfresh();
    CHECK(fence.afterWait() == 0);
  }
}

// Last, since the stand-in's context stays dead.
TEST_CASE("a held fault is waited for, for as long as its dump is being written") {
  FenceTimings timings;
  timings.surface = 0;
  Fence fence = fenceWith(timings);
  CHECK(fence.afterWait() == 0);
  setenv("CUDA_ENABLE_COREDUMP_ON_EXCEPTION", "1", 1);
  standIn()->fault();
  CHECK(fence.afterWait() == 700);
  fence.settle();
}
