// The locator inside a program: turns dumps on, explains a fault to the check that meets it, and watches the exit.
#include <atomic>
#include <cstdlib>
#include <gpucheck/locate.hpp>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "check/seams.hpp"
#include "error/output.hpp"
#include "error/settings.hpp"
#include "locate/dump/dump.hpp"
#include "locate/dump/dump_directory.hpp"
#include "locate/dump/dump_settings.hpp"
#include "locate/dump/fault_text.hpp"
#include "locate/fence/guard.hpp"
#include "locate/fence/own_dumps.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "platform/helper.hpp"
#include "platform/memory.hpp"
#include "platform/optional/exit.hpp"
#include "platform/optional/one_per_process.hpp"
#include "platform/teardown.hpp"
#include "platform/threads.hpp"
#include "policy/delivery.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

/// A fault of this process, read from its dump.
struct OwnFault {
  std::shared_ptr<const DumpedFault> details;  // null if the dump could not be read
  Microseconds dumpedAt = 0;
  bool isReported = false;
  // Of the check that reported it:
  int device = -1;
  unsigned long long context = 0;
  /// Its report, made while the driver still answered the trace's questions.
  std::optional<Error> report{};
};

struct State {
  Mutex mutex;
  std::string job;
  std::optional<FileLock> jobsLock;  // if this process, or one that it was forked from, made the job's directory
  std::vector<OwnFault> faults;
  bool checkSawFault = false;
};

std::atomic<State*> armed{nullptr};  // never destroyed: static destructors fail checks too
std::atomic<bool> wasAskedFor{false};
std::atomic<bool> keepsDumps{false};
const Guard* guard = nullptr;

void noticeOnce(std::initializer_list<std::string_view> parts) noexcept {
  static std::atomic<bool> said{false};
  if (!said.exchange(true)) notice(parts);
}

void standAside(const char* reason) noexcept { noticeOnce({"the fault locator is off: ", reason}); }

template <class Action>
void withState(Action action) noexcept {
  State& state = *armed;
  if (const TimedLock lock(state.mutex, 40 * oneSecond); lock.held()) ifMemoryAllows([&] { action(state); });
}

std::shared_ptr<const DumpedFault> faultIn(const DatedFile& dump, bool isKept) {
  std::shared_ptr<const DumpedFault> fault;
  runWithRoom([&] {
    try {
      fault = std::make_shared<DumpedFault>(faultInWords(dump.path, isKept));
    } catch (const DumpError& error) {
      notice({"a fault cannot be located: ", dump.path, ": ", error.what()});
    }
  });
  return fault;
}

DumpReader readerOfOwnDumps(State& state) {
  return
      [&state](const DatedFile& dump, bool isKept) { state.faults.push_back({faultIn(dump, isKept), dump.writtenAt}); };
}

void readOwnDumps(State& state) {
  if (const char* directory = guard->directory()) readDumpsOf(directory, keepsDumps, readerOfOwnDumps(state));
}

/// The fault that ended the context in which a check has failed, or null if that cannot be established.
OwnFault* faultBehind(State& state, const Evidence& evidence) {
  const int device = evidence.device.index;
  std::vector<OwnFault*> candidates;
  for (OwnFault& fault : state.faults) {
    if (fault.isReported && fault.context != 0 && fault.context == evidence.contextId) return &fault;
    const bool isOfOtherDevice = fault.device >= 0 && device >= 0 && fault.device != device;
    if (fault.dumpedAt >= guard->freshStartAt() && !isOfOtherDevice) candidates.push_back(&fault);
  }
  if (candidates.empty()) {
    noticeOnce({"the fault cannot be located: the driver wrote no dump",
                hasDumpWriter() ? ". It writes none beside a debugger, sanitizer or profiler, or where it cannot write"
                                : ". It needs libcudadebugger.so.1, which is not beside libcuda.so.1"});
  }
  return candidates.size() == 1 ? candidates.front() : nullptr;
}

std::shared_ptr<const DumpedFault> explain(const Details& details) {
  if (armed == nullptr) return nullptr;
  const Cause cause = details.diagnosis.cause;
  if (cause == Cause::noDriver || cause == Cause::stubDriver) noticeOnce({"faults cannot be located without a driver"});
  if (!isFault(cause)) return nullptr;
  if (details.diagnosis.blamesKernel) guard->awaitDump();
  std::shared_ptr<const DumpedFault> found;
  withState([&](State& state) {
    state.checkSawFault = true;
    if (!details.diagnosis.blamesKernel) return;
    readOwnDumps(state);
    OwnFault* fault = faultBehind(state, details.evidence);
    if (fault == nullptr) return;
    found = fault->details;
    if (!fault->isReported)
      *fault = {found, fault->dumpedAt, true, details.evidence.device.index, details.evidence.contextId};
  });
  return found;
}

/// A destructor's check may yet report these faults, so their reports are only made here, and not delivered.
void prepareReports() noexcept {
  const bool isContextDead = guard->drain() != 0;
  withState([&](State& state) {
    readOwnDumps(state);
    if (isContextDead && state.faults.empty() && !state.checkSawFault) state.faults.emplace_back();
    for (OwnFault& fault : state.faults)
      if (!fault.isReported && !fault.report) fault.report = uncheckedFault(fault.details, "");
  });
}

void reportRunningKernels(const std::string& dump) {
  Details details(OwnStatus::unfinished, Site(0, "", ""));
  details.message = runningHeadline;
  details.diagnosis.cause = Cause::unfinishedWork;
  try {
    details.diagnosis.seen = runningThreadsInWords(dump);
  } catch (const DumpError& error) {
    notice({"the running kernels cannot be located: ", error.what()});
  }
  if (!details.diagnosis.seen.empty()) reportEvent(std::move(details), true);
}

/// Reports the faults that no check saw, and removes what is on disk. Returns whether the job has had such a fault.
bool finish() noexcept {
  if (armed == nullptr) return false;
  std::vector<Error> reports;
  bool hasFaulted = false;
  withState([&](State& state) {
    if (const char* directory = guard->directory())
      if (const std::string dump = std::string(directory) + requestedDumpName; fileExists(dump.c_str()))
        reportRunningKernels(dump);
    readOwnDumps(state);
    guard->leave();
    if (const char* directory = guard->directory()) clearProcess(directory, readerOfOwnDumps(state));
    for (OwnFault& fault : state.faults)
      if (!std::exchange(fault.isReported, true))
        reports.push_back(fault.report ? *fault.report : uncheckedFault(fault.details, ""));

    const auto readOthers = [&](const DatedFile& dump, bool isKept) {
      reports.push_back(
          uncheckedFault(faultIn(dump, isKept), "it was in another process of this job, which has ended"));
    };
    if (state.jobsLock && state.jobsLock->isHeld()) {
      clearProcesses(state.job, readOthers);
      hasFaulted = isJobFaulted(state.job);
      state.jobsLock.reset();
    } else if (!reports.empty()) {
      markJobAsFaulted(state.job);
    }
    clearJob(state.job, readOthers);
  });
  for (const Error& report : reports) deliverAsFatal(report);
  return hasFaulted || !reports.empty();
}

void finishAtExit(int exitCode, void* /*unused*/) {
  // glibc goes on with the remaining handlers, under the new code.
  if (finish() && exitCode == 0) std::exit(EXIT_FAILURE);
}

void finishBeforeEnding() noexcept {
  if (armed != nullptr) prepareReports();
  finish();
}

/// A process joins the job that it was started or forked in, while that lasts. Otherwise it begins one.
void joinJob(State& state) {
  if (isOwnDirectory(state.job)) return;
  LockedDirectory job = makeJobDirectory();
  state.job = std::move(job.path);
  state.jobsLock = std::move(job.lock);
}

const char* jobDirectory() noexcept try {
  joinJob(*armed);
  return armed.load()->job.c_str();
} catch (const std::exception& error) {
  standAside(error.what());
  return nullptr;
}

constexpr GuardClient linkedLocator{jobDirectory, []() noexcept { return keepsDumps.load(); }, standAside, finish};

void arm() {
  if (driverStage() == DriverStage::hasContext && guard->directory() == nullptr)
    throw std::runtime_error("it was turned on too late, after the first CUDA context was made");
  usersDumps();
  clearEndedJobs([](const DatedFile& dump, bool isKept) { notice({earlierRunsFault(dump.path, isKept)}); });
  auto state = std::make_unique<State>();
  state->job = variable(jobVariable);
  joinJob(*state);
  armed = state.release();
  guard->arm(linkedLocator);
  atExitWithCode(finishAtExit);
  atThreadExit([](void*) {
    if (isMainThread()) prepareReports();
  });
  inForkedChildren([] {
    State& inherited = *armed;
    inherited.mutex.reset();
    for (OwnFault& fault : inherited.faults) fault = {nullptr, -1, true};
  });
  if (!guard->reachesEveryWait())
    notice(
        {"the fault locator was loaded after CUDA had started, so a library with its own copy of the runtime may "
         "miss a fault for a moment; run the program as `gpucheck-locate -- COMMAND` to cover every wait"});
}

bool turnOn(bool keep) noexcept {
  static Mutex mutex;
  const TimedLock lock(mutex, 10 * oneSecond);
  if (keep) keepsDumps = true;
  if (wasAskedFor.exchange(true)) return armed != nullptr;
  if (environmentFlag("GPUCHECK_LOCATE_KEEP")) keepsDumps = true;
  try {
    arm();
  } catch (const std::exception& error) {
    standAside(error.what());
  }
  return armed != nullptr;
}

/// Further copies of this library in the process use the first one's.
struct Service {
  Locator locator;
  bool (*turnOn)(bool keep) noexcept;
};

constexpr Service ownService{{explain, []() noexcept { return wasAskedFor.load(); }, finishBeforeEnding}, turnOn};
const Service* service = &ownService;

__attribute__((constructor(102))) void startLocator() {
  // Even while the locator is off: by the time of a call to locateFaults, the runtime may have its pointers.
  guard = &guardOfProcess();
  service = &onePerProcess("locator", ownService);
  setLocator(&service->locator);
  if (service == &ownService && environmentFlag("GPUCHECK_LOCATE")) turnOn(false);
}

}  // namespace
GPUCHECK_DETAIL_END

bool gpucheck::locateFaults(Dumps dumps) noexcept { return detail::service->turnOn(dumps == Dumps::keep); }

/// What keep.c refers to.
extern "C" GPUCHECK_DETAIL_API const char gpucheckDetailLocatorAnchor = 0;
