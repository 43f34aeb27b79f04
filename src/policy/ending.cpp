#include "policy/ending.hpp"

#include <atomic>
#include <cstdlib>
#include <gpucheck/policy.hpp>

#include "error/output.hpp"
#include "error/record.hpp"
#include "evidence/mpi.hpp"
#include "platform/process.hpp"
#include "platform/streams.hpp"
#include "platform/threads.hpp"
#include "policy/fold.hpp"
#include "policy/handler.hpp"
#include "policy/in_flight.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

// A hook may write a long checkpoint. The limits are for a hook or a destructor that waits for a failed thread.
constexpr Microseconds hookPatience = oneSecond * 60 * 30;
constexpr Microseconds exitPatience = 10 * oneSecond;

std::atomic<AbortHook> abortHook{nullptr};
std::atomic<void (*)() noexcept> cleanUp{nullptr};
std::atomic<int> endingProcess{0};
std::atomic<bool> hookHasRun{false};
thread_local bool isEndingThread = false;

void runAbortHook() noexcept {
  try {
    if (const AbortHook hook = abortHook) hook(EXIT_FAILURE);
  } catch (const Exception& second) {
    printReport(second.error());
  } catch (...) {
    notice({"the abort hook threw an exception"});
  }
}

/// Returns whether exit handlers may run.
bool endOf(const Error& error) noexcept {
  rescueReportInProgress();
  deliverBeforeEnd(error);
  const bool isFirst = prepareToEnd();
  abortMpiJob();
  return isFirst && flushStandardStreams();
}

}  // namespace

void deliverBeforeEnd(const Error& error) noexcept {
  if (const std::optional<Error> first = errorInFlight()) {
    if (!recordOf(*first).delivered) deliver(*first);
    const bool isSameFault = isFault(first->cause()) && isFault(error.cause()) && &recordOf(*first) != &recordOf(error);
    if (isSameFault) recordOf(error).delivered = recordOf(error).shown = true;
  }
  if (!recordOf(error).delivered) deliver(error);
}

void setCleanUp(void (*action)() noexcept) noexcept { cleanUp = action; }

void awaitEndInProgress() noexcept {
  if (isEndingThread || endingProcess != processId()) return;
  waitUntil([] { return hookHasRun.load(); }, hookPatience, 10 * millisecond);
  waitUntil([] { return false; }, exitPatience, 10 * millisecond);
}

bool prepareToEnd() noexcept {
  reportFoldedWarnings();
  if (endingProcess.exchange(processId()) == processId()) {
    awaitEndInProgress();
    flushStandardStreams();
    return false;
  }
  isEndingThread = true;
  hookHasRun = false;
  flushStandardStreams();
  if (const auto action = cleanUp.load()) action();
  runAbortHook();
  flushStandardStreams();
  hookHasRun = true;
  return true;
}

void abortMpiJob() noexcept {
  const std::optional<Mpi> mpi = findMpi();
  if (!mpi || !mpi->isRunning()) return;
  awaitStderrReader();  // a launcher drops what it has not read by the time the job is aborted
  mpi->abort(mpi->world, EXIT_FAILURE);
}

void policyReturned(const Error& error) noexcept {
  notice({"a policy with neverReturns = true returned"});
  Abort::onFailure(error);
}

GPUCHECK_DETAIL_END

void gpucheck::Abort::onFailure(const Error& error) noexcept {
  const detail::Unobtrusive unobtrusive;
  detail::endOf(error);
  std::abort();
}

void gpucheck::Exit::onFailure(const Error& error) noexcept {
  const detail::Unobtrusive unobtrusive;
  if (detail::endOf(error)) std::exit(EXIT_FAILURE);
  detail::exitAtOnce(EXIT_FAILURE);
}

gpucheck::AbortHook gpucheck::setAbortHook(AbortHook hook) noexcept { return detail::abortHook.exchange(hook); }
