#include "report/handler.hpp"

#include <atomic>
#include <gpucheck/report.hpp>

#include "error/record.hpp"
#include "support/lock.hpp"

namespace gpucheck::detail {
namespace {

std::atomic<ReportHandler> currentHandler{printReport};
thread_local const Error* inProgress = nullptr;

pthread_mutex_t handling = PTHREAD_MUTEX_INITIALIZER;
__attribute__((constructor)) void unlockHandlingInChildren() {
  pthread_atfork(nullptr, nullptr, [] { pthread_mutex_init(&handling, nullptr); });
}

void runHandler(ReportHandler handler, const Error& error) noexcept {
  int cancellation = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
  inProgress = &error;
  try {
    handler(error);
  } catch (const Exception& second) {
    printReport(error);
    if (&recordOf(second.error()) != &recordOf(error)) printReport(second.error());
  } catch (...) {
    printReport(error);
  }
  inProgress = nullptr;
  pthread_setcancelstate(cancellation, nullptr);
}

}  // namespace

void deliver(const Error& error) noexcept {
  recordOf(error).reported = true;
  const ReportHandler handler = currentHandler;
  if (handler != printReport && inProgress == nullptr) {
    if (const TimedLock lock(handling, 5); lock.held()) {
      runHandler(handler, error);
      return;
    }
  }
  printReport(error);
}

void rescueReportInProgress() noexcept {
  if (inProgress != nullptr) printReport(*inProgress);
}

}  // namespace gpucheck::detail

gpucheck::ReportHandler gpucheck::setReportHandler(ReportHandler handler) noexcept {
  return detail::currentHandler.exchange(handler != nullptr ? handler : printReport);
}
