// Every way in which gpucheck ends the process.
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <exception>
#include <gpucheck/detail/compat.hpp>

#include "error/locator.hpp"
#include "error/record.hpp"
#include "policy/mpi.hpp"
#include "policy/policies.hpp"
#include "report/handler.hpp"
#include "report/notice.hpp"
#include "report/output.hpp"

namespace gpucheck::detail {
namespace {

std::atomic<AbortHook> abortHook{nullptr};
std::atomic<std::terminate_handler> previousTerminate{nullptr};

/// Does all that comes before the end. Returns false if the end had already begun, here or on another thread.
bool prepareToEnd(const Error& error) noexcept {
  static std::atomic<pid_t> endingProcess{0};
  static thread_local bool isEndingThread = false;

  flushStandardStreams();
  rescueReportInProgress();
  reportErrorInFlight();
  deliver(error);
  reportFoldedWarnings();
  flushStandardStreams();

  if (endingProcess.exchange(getpid()) == getpid()) {
    if (!isEndingThread) sleep(10);  // leave the first thread time to run the hook and exit
    abortMpiJob(EXIT_FAILURE);
    return false;
  }
  isEndingThread = true;
  cleanUpLocator();
  try {
    if (const AbortHook hook = abortHook) hook(EXIT_FAILURE);
  } catch (const Exception& second) {
    printReport(second.error());
  } catch (...) {
    notice({"the abort hook threw an exception"});
  }
  flushStandardStreams();
  abortMpiJob(EXIT_FAILURE);
  return true;
}

[[noreturn]] void onTerminate() noexcept {
  try {
    if (std::current_exception()) throw;
  } catch (const Exception& uncaught) {
    Abort::onFailure(uncaught.error());
  } catch (...) {  // NOLINT(bugprone-empty-catch): not gpucheck's, so the previous handler deals with it
  }
  if (const std::terminate_handler previous = previousTerminate) previous();
  std::abort();
}

}  // namespace

void guardTermination(const Error& thrown) noexcept {
  static std::atomic<bool> installed{false};
  if ((detailsOf(thrown).rank >= 0 || abortHook != nullptr) && !installed.exchange(true))
    previousTerminate = std::set_terminate(onTerminate);
}

void Exit::onFailure(const Error& error) noexcept {
  if (prepareToEnd(error)) std::exit(EXIT_FAILURE);
  _exit(EXIT_FAILURE);
}

void policyReturned(const Error& error) noexcept {
  notice({"a policy with neverReturns = true returned"});
  Abort::onFailure(error);
}

}  // namespace gpucheck::detail

void gpucheck::Abort::onFailure(const Error& error) noexcept {
  detail::prepareToEnd(error);
  std::abort();
}

gpucheck::AbortHook gpucheck::setAbortHook(AbortHook hook) noexcept { return detail::abortHook.exchange(hook); }
