#include "error/record.hpp"

#include <unistd.h>

#include <array>
#include <cstddef>

#include "policy/mpi.hpp"
#include "report/output.hpp"

namespace gpucheck::detail {
namespace {

struct Spare {
  alignas(Record) std::array<std::byte, sizeof(Record)> bytes;
  std::atomic<bool> taken;
};
std::array<Spare, 64> reserve{};

Record& emptyRecord() noexcept {
  static Spare storage{};
  static auto* const record = new (storage.bytes.data()) Record(Details(builtInLibrary(0), -1, Site(0, "", "")));
  return *record;
}

Record* allocate(Details& details) noexcept {
  try {
    return new Record(std::move(details));
  } catch (const std::bad_alloc&) {
    for (Spare& spare : reserve)
      if (!spare.taken.exchange(true)) return new (spare.bytes.data()) Record(std::move(details));
    return nullptr;
  }
}

void addRank(Details& details) {
  details.rank = mpiRank();
  std::array<char, 256> host{};
  if (details.rank >= 0 && gethostname(host.data(), host.size() - 1) == 0) details.host = host.data();
}

}  // namespace

Details::Details(const Library& source, int status, const Site& site) noexcept
    : code(status, categoryOf(source)),
      library(resolve(source).id),
      file(site.location.file()),
      line(site.location.line()),
      function(site.location.function()),
      expression(site.expression) {
  const StatusInfo& info = infoOf(source, status);
  isKnownStatus = isKnown(info);
  statusName = info.name;
  description = info.description;
}

Details::Details(OwnStatus status, const Site& site) noexcept
    : Details(builtInLibrary(ownLibrary), static_cast<int>(status), site) {}

Record& recordOf(const Error& error) noexcept {
  Record* record = ErrorAccess::record(error);
  return record != nullptr ? *record : emptyRecord();
}

Error makeError(Details&& details) noexcept {
  ifMemoryAllows([&] {
    for (Text* text : {&details.expression, &details.file, &details.function}) text->own();
    if (details.library == 0) {
      details.statusName.own();
      details.description.own();
    }
    addRank(details);
  });
  if (Record* record = allocate(details)) return ErrorAccess::adopt(record);
  print(details);  // the last chance to say it
  retain(&emptyRecord());
  return ErrorAccess::adopt(&emptyRecord());
}

void retain(Record* record) noexcept { record->references.fetch_add(1, std::memory_order_relaxed); }

void release(Record* record) noexcept {
  if (record->references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  for (Spare& spare : reserve) {
    if (static_cast<void*>(record) != spare.bytes.data()) continue;
    record->~Record();
    spare.taken = false;
    return;
  }
  delete record;
}

}  // namespace gpucheck::detail
