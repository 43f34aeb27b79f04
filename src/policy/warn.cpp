// Warn. After a fault every destructor's call fails, so only the first such warning is shown, and the rest are counted.
#include <atomic>
#include <cstdlib>
#include <gpucheck/policy.hpp>

#include "error/record.hpp"
#include "policy/policies.hpp"
#include "report/handler.hpp"

namespace gpucheck::detail {
namespace {

std::atomic<std::uint64_t> devicesWithReportedFault{0};
std::atomic<std::size_t> foldedCount{0};
std::atomic<Record*> firstFolded{nullptr};

/// Returns whether the warning was folded.
bool fold(const Error& error) noexcept {
  const Details& details = detailsOf(error);
  const bool isFault = error.cause() == Cause::earlierFault || error.cause() == Cause::kernelFault;
  if (!isFault || details.call.origin == Origin::injected) return false;
  const std::uint64_t device = std::uint64_t{1} << (static_cast<unsigned>(details.evidence.device.index) % 64U);
  if ((devicesWithReportedFault.fetch_or(device) & device) == 0) return false;

  ++foldedCount;
  Record* record = &recordOf(error);
  retain(record);
  if (Record* none = nullptr; firstFolded.compare_exchange_strong(none, record)) {
    std::atexit(reportFoldedWarnings);  // anew each time: static destructors may fold more after it has run
  } else {
    release(record);
  }
  return true;
}

}  // namespace

void reportFoldedWarnings() noexcept {
  Record* record = firstFolded.exchange(nullptr);
  if (record == nullptr) return;
  const Error first = ErrorAccess::adopt(record);
  const Location where = first.location();
  Details details(OwnStatus::foldedWarnings, Site(where.line(), where.file(), where.function()));
  details.diagnosis.cause = Cause::earlierFault;
  details.folded = foldedCount.exchange(0);
  if (details.folded != 0) deliver(makeError(std::move(details)));
}

}  // namespace gpucheck::detail

bool gpucheck::Warn::onFailure(const Error& error) noexcept {
  if (error.cause() != Cause::shuttingDown && !detail::fold(error)) detail::deliver(error);
  return false;
}
