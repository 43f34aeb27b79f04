#include "policy/handler.hpp"

#include <atomic>
#include <gpucheck/report.hpp>

#include "error/record.hpp"
#include "platform/threads.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

constexpr Microseconds handlerPatience = 5 * oneSecond;

std::atomic<ReportHandler> currentHandler{nullptr};
thread_local const Error* inProgress = nullptr;

Mutex handling;
Mutex binding;
BoundHandler bound;

__attribute__((constructor)) void unlockHandlingInChildren() {
  inForkedChildren([] {
    handling.reset();
    binding.reset();
  });
}

/// Stands for the bound handler wherever a plain one is expected, so that a program can save and restore it.
void callBound(const Error& error) {
  BoundHandler handler;
  if (const TimedLock lock(binding, handlerPatience); lock.held()) handler = bound;
  handler.function != nullptr ? handler.call(handler, error) : printReport(error);
}

void show(const Error& error) noexcept {
  printReport(error);
  recordOf(error).shown = true;
}

/// Returns false if the report is still to be printed.
bool runHandler(const Error& error) noexcept {
  const Unobtrusive unobtrusive;
  const TimedLock lock(handling, handlerPatience);
  // Read under the lock, so that a handler which has been replaced never starts.
  const ReportHandler handler = lock.held() ? currentHandler.load() : nullptr;
  if (handler == nullptr) return false;
  inProgress = &error;
  try {
    handler(error);
  } catch (const Exception& second) {
    show(error);
    if (&recordOf(second.error()) != &recordOf(error)) show(second.error());
  } catch (...) {
    show(error);
  }
  inProgress = nullptr;
  return true;
}

}  // namespace

bool hasOwnHandler() noexcept { return currentHandler != nullptr; }

void setBoundHandler(const BoundHandler& handler) noexcept {
  if (const TimedLock lock(binding, handlerPatience); lock.held()) bound = handler;
  setReportHandler(handler.function != nullptr ? callBound : nullptr);
}

void deliver(const Error& error) noexcept {
  if (!hasOwnHandler() || inProgress != nullptr || !runHandler(error)) show(error);
  recordOf(error).delivered = true;
}

void showOnce(const Error& error) noexcept {
  if (!recordOf(error).shown) show(error);
}

void rescueReportInProgress() noexcept {
  if (inProgress != nullptr) showOnce(*inProgress);
}

GPUCHECK_DETAIL_END

gpucheck::ReportHandler gpucheck::setReportHandler(ReportHandler handler) noexcept {
  using namespace detail;
  const ReportHandler previous = currentHandler.exchange(handler != printReport ? handler : nullptr);
  if (inProgress == nullptr) const TimedLock previousHasReturned(handling, handlerPatience);
  return previous != nullptr ? previous : printReport;
}

void gpucheck::setReportHandler(void (*handler)(const Error&, void*), void* user) noexcept {
  const auto call = [](const detail::BoundHandler& self, const Error& error) {
    reinterpret_cast<decltype(handler)>(self.function)(error, self.user);
  };
  detail::setBoundHandler({call, reinterpret_cast<void (*)()>(handler), user});
}
