// The fence on the stand-in driver. Its timings are set so that no result depends on how fast this machine is.
#include "locate/fence/fence.hpp"

#include <array>
#include <cstdlib>
#include <future>
#include <thread>

#include "../capture.hpp"
#include "../stand_in/driver.hpp"
#include "../stand_in/module.hpp"
#include "locate/fence/own_dumps.hpp"

using namespace gpucheck::detail;

namespace {

constexpr Microseconds forEver = 3600 * oneSecond;
constexpr std::uint32_t session = 7;

/// A requested dump shows a fault, which the driver then returns.
struct Signs final : DumpSigns {
  [[nodiscard]] bool hasBegun() const noexcept override { return standIn()->dumpHasBegun; }
  [[nodiscard]] bool isToCome() const noexcept override { return !isWhole; }
  [[nodiscard]] int faultCode() const noexcept override { return code; }
  void moveOn() noexcept override { standIn()->dumpHasBegun = false; }

  [[nodiscard]] bool request() const noexcept override {
    ++requests;
    if (!takesRequests) return false;
    standIn()->dumpHasBegun = true;
    standIn()->killContext();
    return true;
  }

  mutable std::atomic<int> requests{0};
  bool takesRequests = true;
  bool isWhole = false;
  int code = 0;
};

FenceTimings impatient(Microseconds answerLasts = 0) {
  FenceTimings timings;
  timings.answerLasts = answerLasts;
  timings.lost = timings.surface = timings.earlyFault = millisecond;
  return timings;
}

/// A process with one sound context, and a driver that writes no dump unless it is asked to.
struct Process {
  explicit Process(const FenceTimings& timings = impatient()) : fence(driver, pageFaults, smErrors, signs, timings) {
    standIn()->reviveContext();
    standIn()->dumpHasBegun = false;
    module.faultedSession = module.pausedSession = 0;
    module.timesAsked = 0;
    open(session);
  }

  void pause(int answers = INT32_MAX) {
    module.pausedSession = session;
    module.pausedAnswers = answers;
  }

  void open(std::uint32_t handle) {
    const StandInModule::Request opening{1, handle};
    smErrors.overhear(0, StandInModule::Request::kind, &opening);
  }

  StandInModule& module = *standInModule();
  cu::Api driver = loadedApi();
  PageFaults pageFaults{driversIoctl()};
  SmErrors smErrors{driver, driversIoctl()};
  Signs signs;
  Fence fence;
};

const std::array<int (*)(Fence&), 5> everyWait{
    [](Fence& fence) { return fence.afterWait(); }, [](Fence& fence) { return fence.afterStreamWait(nullptr); },
    [](Fence& fence) { return fence.afterEventWait(nullptr); }, [](Fence& fence) { return fence.look(); },
    [](Fence& fence) { return fence.drain(); }};

}  // namespace

TEST_CASE("a sound process's waits ask nothing of the GPU") {
  Process process;
  standIn()->eventsRecorded = standIn()->questions = 0;
  for (int i = 0; i < 3; ++i) CHECK(everyWait.at(static_cast<std::size_t>(i))(process.fence) == 0);
  CHECK(standIn()->eventsRecorded + standIn()->questions + process.module.timesAsked + process.signs.requests == 0);
}

TEST_CASE("no wait passes a page fault, however soon after the last wait, and a lost one is recovered") {
  for (const auto wait : everyWait) {
    Process process(impatient(forEver));
    CHECK(wait(process.fence) == 0);
    process.module.notePageFault(1);
    CHECK(wait(process.fence) == 700);
    CHECK(process.signs.requests == 1);
  }
}

TEST_CASE("a lost fault fails every wait even if no dump can be requested") {
  Process process;
  process.signs.takesRequests = false;
  process.module.notePageFault(1);
  for (const auto wait : everyWait) CHECK(wait(process.fence) == 700);
  CHECK(process.signs.requests == 1);
  process.fence.startAfresh();
  CHECK(process.fence.afterWait() == 0);
}

TEST_CASE("warps that stay paused are a lost assert, which is recovered") {
  Process process;
  process.pause();
  CHECK(process.fence.drain() == 700);
  CHECK(process.signs.requests == 1);
}

TEST_CASE("a pause that passes ends no context") {
  FenceTimings timings = impatient();
  timings.lost = forEver;
  Process process(timings);
  process.pause(5);
  CHECK(process.fence.drain() + process.signs.requests == 0);
  CHECK(process.module.timesAsked == 6);
}

TEST_CASE("the warps that an assert has left paused end no later context") {
  Process process;
  process.pause();
  process.fence.awaitDump();
  CHECK(process.fence.drain() + process.signs.requests == 0);
  process.open(session + 1);
  process.fence.startAfresh();
  CHECK(process.fence.drain() + process.signs.requests == 0);
}

TEST_CASE("only a context that had faulted when it was suspended stays so") {
  Process process;
  Suspensions& suspensions = process.fence.suspensions();
  const DebugSession faulted = process.smErrors.sessionOf(0, 1, session);
  const DebugSession sound = process.smErrors.sessionOf(0, 1, session + 1);
  process.pause();
  suspensions.note(faulted);
  suspensions.note(sound);
  process.module.pausedSession = session + 1;
  CHECK(suspensions.keep(faulted));
  CHECK_FALSE(suspensions.keep(sound));
  suspensions.note(faulted);  // the number has gone to another context's session
  CHECK_FALSE(suspensions.keep(faulted));
}

TEST_CASE("threads that wait together all meet a lost fault, and one of them requests the dump") {
  FenceTimings timings = impatient();
  timings.lost = 20 * millisecond;
  Process process(timings);
  process.module.notePageFault(1);
  std::array<std::future<int>, 8> waits;
  for (auto& wait : waits) wait = std::async(std::launch::async, [&] { return process.fence.afterWait(); });
  for (auto& wait : waits) CHECK(wait.get() == 700);
  CHECK(process.signs.requests == 1);
}

TEST_CASE("a wait that had succeeded fails although another thread has dealt with the fault since") {
  Process process(impatient(forEver));
  CHECK(process.fence.afterWait() == 0);
  process.module.notePageFault(1);
  standIn()->killContext();
  process.fence.awaitDump();
  CHECK_FALSE(process.pageFaults.any());
  CHECK(process.fence.afterWait() == 700);
}

TEST_CASE("a page fault of the CPU is none of a kernel's, and hides none") {
  Process process;
  process.module.notePageFault(0);
  CHECK(process.fence.afterWait() == 0);
  process.module.notePageFault(1);
  CHECK(process.fence.afterWait() == 700);
}

TEST_CASE("the queue of page faults goes round, and survives being full") {
  Process process;
  for (const int faults : {1, 500, 40, 40, 1}) {
    for (int i = 0; i < faults; ++i) process.module.notePageFault(1);
    CHECK(process.pageFaults.any());
    process.pageFaults.forget();
    CHECK_FALSE(process.pageFaults.any());
  }
}

TEST_CASE("what is left over from one context's fault does not end another context") {
  Process process;
  process.open(session + 1);
  process.module.faultedSession = session;
  process.fence.awaitDump();
  process.module.notePageFault(1);
  CHECK(process.fence.afterWait() + process.fence.drain() + process.signs.requests == 0);

  SUBCASE("but that context's own fault does") {
    process.module.faultedSession = session + 1;
    process.module.notePageFault(1);
    CHECK(process.fence.afterWait() == 700);
  }
}

TEST_CASE("where the SMs have to be asked, no wait passes their error") {
  for (const auto wait : everyWait) {
    Process process;
    process.smErrors.need();
    CHECK(wait(process.fence) == 0);
    sleepFor(10);
    process.module.faultedSession = session;
    CHECK(wait(process.fence) == 700);
  }
}

TEST_CASE("an exit asks the SMs in any case") {
  Process process(impatient(forEver));
  process.module.faultedSession = session;
  CHECK(process.fence.drain() == 700);
}

TEST_CASE("threads that wait together share one answer of the SMs") {
  Process process(impatient(forEver));
  process.smErrors.need();
  std::array<std::thread, 8> threads;
  for (std::thread& thread : threads) thread = std::thread([&] { process.fence.afterWait(); });
  for (std::thread& thread : threads) thread.join();
  CHECK(process.module.timesAsked == 1);
}

TEST_CASE("a session is asked once, and not at all after the driver has freed it") {
  Process process;
  process.open(session);
  process.open(session + 1);
  const std::array<std::uint32_t, 4> freeing{1, 0, session + 1, 0};
  process.smErrors.overhear(0, 0xc0104629, freeing.data());
  process.smErrors.ask(0);
  CHECK(process.module.timesAsked == 1);
}

TEST_CASE("a dump that shows a fault fails every wait, even if the driver never returns the fault") {
  FenceTimings timings = impatient();
  timings.dump = millisecond;
  for (const int code : {0, 719}) {
    Process process(timings);
    standIn()->dumpHasBegun = true;
    process.signs.isWhole = true;
    process.signs.code = code;
    CHECK(process.fence.afterWait() == code);
    process.fence.awaitDump();
    CHECK(process.fence.afterWait() == code);
    process.fence.startAfresh();
    CHECK(process.fence.afterWait() == 0);
  }
}

// Last, since the stand-in's thread goes on.
TEST_CASE("a held fault is waited for, for as long as its dump is being written") {
  FenceTimings timings;
  timings.surface = 0;
  timings.lost = forEver;
  Process process(timings);
  CHECK(process.fence.afterWait() == 0);
  setenv("CUDA_ENABLE_COREDUMP_ON_EXCEPTION", "1", 1);
  standIn()->fault();
  CHECK(process.fence.afterWait() == 700);
  CHECK(process.signs.requests == 0);
}
