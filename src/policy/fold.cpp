#include "policy/fold.hpp"

#include <array>
#include <atomic>
#include <cstdlib>

#include "error/record.hpp"
#include "platform/threads.hpp"
#include "policy/handler.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

constexpr std::size_t repeatsShown = 100;

struct Count {
  std::atomic<std::size_t> folded{0};
  std::atomic<Record*> first{nullptr};
};

struct RepeatedSite {
  std::atomic<std::size_t> key{0};
  std::atomic<std::size_t> failures{0};
  Count count;
};

// For each device, one more than the id of the context whose fault was reported last, or 0.
std::array<std::atomic<unsigned long long>, 64> reportedContexts{};
Count faultCount;
std::array<RepeatedSite, 1024> repeatedSites;
std::atomic<bool> reportsAtExit{false};

void reportCount(Count& count) noexcept {
  Record* record = count.first.exchange(nullptr);
  if (record == nullptr) return;
  const Error first = ErrorAccess::adopt(record);
  const Location where = first.location();
  Details details(OwnStatus::foldedWarnings, Site(where.line(), where.file(), where.function()));
  details.diagnosis.cause = &count == &faultCount ? Cause::earlierFault : Cause::unknown;
  if (&count != &faultCount) ifMemoryAllows([&] { details.message = record->details.statusName.get(); });
  details.folded = count.folded.exchange(0);
  if (details.folded != 0) deliver(makeError(std::move(details)));
}

void addTo(Count& count, const Error& error) noexcept {
  Record& record = recordOf(error);
  ++count.folded;
  retain(&record);
  if (Record* none = nullptr; !count.first.compare_exchange_strong(none, &record)) release(&record);
  if (reportsAtExit.exchange(true)) return;
  std::atexit([] {
    reportsAtExit = false;  // static destructors may fold more after this has run
    reportFoldedWarnings();
  });
}

/// Null if the table is full around this key.
RepeatedSite* siteOf(const Details& details) noexcept {
  const std::hash<std::string_view> hash;
  std::size_t key = hash(details.file.get()) * 31 + hash(details.expression.get());
  for (const int part : {details.line, details.library, details.number})
    key = key * 1000003 + static_cast<std::size_t>(part);
  key = std::max<std::size_t>(key, 1);
  for (std::size_t step = 0; step < 16; ++step) {
    RepeatedSite& site = repeatedSites[(key + step) % repeatedSites.size()];
    if (std::size_t held = 0; site.key.compare_exchange_strong(held, key) || held == key) return &site;
  }
  return nullptr;
}

/// The parent reports its own counts, and the child's first reports are news.
__attribute__((constructor)) void forgetCountsInChildren() {
  inForkedChildren([] {
    for (auto& context : reportedContexts) context = 0;
    faultCount.folded = 0;
    for (RepeatedSite& site : repeatedSites)
      if (site.key != 0) site.failures = site.count.folded = 0;
  });
}

}  // namespace

bool foldFault(const Error& error) noexcept {
  const Details& details = detailsOf(error);
  if (!isFault(error.cause()) || details.call.origin == Origin::injected) return false;
  const Evidence& evidence = details.evidence;
  auto& reported = reportedContexts[static_cast<unsigned>(evidence.device.index) % reportedContexts.size()];
  // A context that was made since the report was sound then, so its fault is a new one.
  for (unsigned long long last = reported; last <= evidence.contextId;) {
    if (!reported.compare_exchange_weak(last, evidence.contextId + 1)) continue;
    if (last != 0) reportCount(faultCount);
    return false;
  }
  addTo(faultCount, error);
  return true;
}

bool foldRepeat(const Error& error) noexcept {
  RepeatedSite* site = siteOf(detailsOf(error));
  std::size_t failures = site != nullptr ? ++site->failures : 0;
  if (failures <= repeatsShown) return false;
  addTo(site->count, error);
  // At each power of ten too, since a program that fails in a loop is often killed.
  while (failures % 10 == 0) failures /= 10;
  if (failures == 1) reportCount(site->count);
  return true;
}

void reportFoldedWarnings() noexcept {
  reportCount(faultCount);
  for (RepeatedSite& site : repeatedSites) reportCount(site.count);
}

GPUCHECK_DETAIL_END
