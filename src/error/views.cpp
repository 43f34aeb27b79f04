#include "error/views.hpp"

#include <algorithm>
#include <iterator>
#include <memory>

#include "error/record.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

std::string_view viewOf(const std::string& text) noexcept { return text; }
Error::Argument viewOf(const NamedValue& named) noexcept { return {named.name, named.value, named.description}; }
Location viewOf(const SourceFrame& frame) noexcept { return {frame.file.c_str(), frame.line, frame.function.c_str()}; }

template <class T>
auto viewOf(const std::vector<T>& items) {
  std::vector<decltype(viewOf(items.front()))> views;
  std::transform(items.begin(), items.end(), std::back_inserter(views), [](const T& item) { return viewOf(item); });
  return views;
}

template <class T>
Error::List<T> listOf(const std::vector<T>& items) noexcept {
  return {items.data(), items.size()};
}

Error::List<unsigned> listOf(const std::optional<Index3>& index) noexcept {
  return index ? Error::List<unsigned>(index->data(), index->size()) : Error::List<unsigned>();
}

template <class T>
const T* pointerTo(const std::optional<T>& value) noexcept {
  return value ? &*value : nullptr;
}

/// Made when they are first asked for. Empty while there is no memory for them.
const Views& viewsOf(const Error& error) noexcept {
  static const Views withoutMemory;
  Record& record = recordOf(error);
  ifMemoryAllows([&] {
    if (record.views == nullptr) publish(record.views, std::make_unique<Views>(completeDetailsOf(error)));
  });
  return record.views != nullptr ? *record.views : withoutMemory;
}

}  // namespace

Views::Views(const Details& details)
    : seen(viewOf(details.diagnosis.seen)),
      work(viewOf(details.traced.work)),
      arguments(viewOf(details.arguments)),
      callArguments(viewOf(details.traced.arguments)),
      callers(viewOf(details.traced.callers)) {
  if (const Traced& traced = details.traced; !traced.function.empty())
    call = {traced.function, viewOf(traced.place), listOf(callArguments)};
  if (const Device& gpu = details.evidence.device; gpu.index >= 0)
    device = {gpu.index, gpu.name, gpu.sm, gpu.freeBytes, gpu.totalBytes};
  if (!details.fault) return;
  const Fault& found = *details.fault;
  faultFrames = viewOf(found.frames);
  faultArguments = viewOf(found.arguments);
  fault = {found.kind,
           found.kernel,
           found.function,
           listOf(faultFrames),
           listOf(found.block),
           listOf(found.thread),
           listOf(found.gridSize),
           listOf(found.blockSize),
           listOf(faultArguments),
           found.dumpPath};
}

GPUCHECK_DETAIL_END

GPUCHECK_DETAIL_BEGIN_PUBLIC

using detail::completeDetailsOf;
using detail::listOf;
using detail::pointerTo;
using detail::viewsOf;

std::string_view Error::statusName() const noexcept { return detail::detailsOf(*this).statusName.get(); }
std::string_view Error::description() const noexcept { return completeDetailsOf(*this).description.get(); }
std::string_view Error::summary() const noexcept { return completeDetailsOf(*this).diagnosis.summary; }
std::string_view Error::advice() const noexcept { return completeDetailsOf(*this).diagnosis.advice; }
std::size_t Error::folded() const noexcept { return detail::detailsOf(*this).folded; }
std::string_view Error::host() const noexcept { return detail::detailsOf(*this).host; }
int Error::rank() const noexcept { return detail::detailsOf(*this).rank; }

Error::List<std::string_view> Error::seen() const noexcept { return listOf(viewsOf(*this).seen); }
Error::List<std::string_view> Error::work() const noexcept { return listOf(viewsOf(*this).work); }
Error::List<Location> Error::callers() const noexcept { return listOf(viewsOf(*this).callers); }
const Error::Call* Error::call() const noexcept { return pointerTo(viewsOf(*this).call); }
const Error::Device* Error::device() const noexcept { return pointerTo(viewsOf(*this).device); }
const Error::Fault* Error::fault() const noexcept { return pointerTo(viewsOf(*this).fault); }

Error::List<Error::Argument> Error::arguments() const noexcept {
  const detail::Views& views = viewsOf(*this);
  return listOf(views.arguments.empty() ? views.callArguments : views.arguments);
}

GPUCHECK_DETAIL_END_PUBLIC
