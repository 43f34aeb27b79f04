#include "trace/signature.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <iterator>
#include <memory>

#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {
namespace {

struct TracedRow {
  const char* name;
  const char* parameters;
};

constexpr TracedRow tracedRows[] = {
#define PICK(traits, symbols, parameters, chosen, ...) chosen
#define IF_TRACED(name, traits, symbols, parameters) {#name, parameters},
#define IF_NOT(name, traits)
#define FUNCTION(library, name, ...) PICK(__VA_ARGS__, IF_TRACED, ~, IF_NOT, ~)(name, __VA_ARGS__)
#include "status/functions.def"
#undef FUNCTION
#undef IF_NOT
#undef IF_TRACED
#undef PICK
};

struct TypeRow {
  std::string_view type;
  Kind kind;
  std::string_view noun;
};

constexpr TypeRow typeRows[] = {
    {"Unread", Kind::unread, ""},  // differs between CUDA 12 and 13
#define TYPE(type, kind) {#type, Kind::kind, ""},
#define HANDLE(type, noun) {#type, Kind::handle, noun},
#define ENUMERATOR(...)
#include "trace/types.def"
#undef TYPE
#undef HANDLE
#undef ENUMERATOR
};

struct EnumeratorRow {
  std::string_view type;
  std::string_view name;
  std::int64_t value;
};

constexpr EnumeratorRow enumeratorRows[] = {
#define TYPE(...)
#define HANDLE(...)
#define ENUMERATOR(type, name, value) {#type, #name, value},
#include "trace/types.def"
#undef TYPE
#undef HANDLE
#undef ENUMERATOR
};

std::unique_ptr<Signature> parse(Function function, std::string_view parameters, bool hasPerThreadStream) {
  auto signature = std::make_unique<Signature>(Signature{function, {}, hasPerThreadStream});
  for (int index = 0; !parameters.empty(); ++index) {
    const std::string_view declaration = trimmed(takeUntil(parameters, ','));
    const std::size_t space = declaration.rfind(' ');
    const Parameter parameter = parameterOf(declaration.substr(0, space), declaration.substr(space + 1));
    if (parameter.kind == Kind::pointer && !parameter.noun.empty()) signature->product = index;
    if (parameter.kind == Kind::handle && parameter.noun == "stream") signature->stream = index;
    if (parameter.kind == Kind::size && signature->size < 0) signature->size = index;
    if (parameter.type == "cudaMemcpyKind") signature->copyKind = index;
    signature->parameters.push_back(parameter);
  }
  if (signature->indexOf("gridDimX") >= 0) signature->launch = LaunchForm::numbers;
  if (signature->indexOf("config") == 0) signature->launch = LaunchForm::configuration;
  return signature;
}

}  // namespace

std::int64_t Parameter::numberIn(Word word) const noexcept {
  switch (kind) {
    case Kind::narrow: return static_cast<std::int32_t>(word);
    case Kind::narrowUnsigned: return static_cast<std::uint32_t>(word);
    case Kind::byte:
    case Kind::letter: return static_cast<std::uint8_t>(word);
    case Kind::handle: return noun == "plan" ? static_cast<std::int32_t>(word) : static_cast<std::int64_t>(word);
    default: return static_cast<std::int64_t>(word);
  }
}

Word Parameter::handleAt(Word address) const noexcept {
  return noun == "plan" ? static_cast<Word>(at<int>(address)) : at<Word>(address);  // cuFFT's handles are ints
}

int Signature::indexOf(std::string_view names) const noexcept {
  const auto found = std::find_if(parameters.begin(), parameters.end(),
                                  [names](const Parameter& parameter) { return isAmong(parameter.name, names); });
  return found != parameters.end() ? static_cast<int>(found - parameters.begin()) : -1;
}

Parameter parameterOf(std::string_view type, std::string_view name) noexcept {
  const bool isPointer = endsWith(type, "*");
  const std::string_view base = type.substr(0, type.size() - (isPointer ? 1 : 0));
  const TypeRow* row =
      std::find_if(std::begin(typeRows), std::end(typeRows), [base](const TypeRow& r) { return r.type == base; });
  const TypeRow found = row != std::end(typeRows) ? *row : TypeRow{base, Kind::narrow, ""};
  return {type, name, isPointer ? Kind::pointer : found.kind, found.noun};
}

const Signature* signatureOf(std::string_view symbol) {
  static std::array<std::array<std::atomic<const Signature*>, 2>, std::size(tracedRows)> parsed{};
  const Function function = functionNamed(symbol);
  const TracedRow* row = std::find_if(std::begin(tracedRows), std::end(tracedRows),
                                      [&](const TracedRow& r) { return r.name == function.name; });
  if (row == std::end(tracedRows)) return nullptr;
  const bool isPerThread = endsWith(symbol, "_ptds") || endsWith(symbol, "_ptsz");
  auto& slot = parsed[static_cast<std::size_t>(row - tracedRows)][isPerThread ? 1 : 0];
  if (slot == nullptr) {
    std::unique_ptr<Signature> fresh = parse(function, row->parameters, isPerThread);
    if (const Signature* none = nullptr; slot.compare_exchange_strong(none, fresh.get())) return fresh.release();
  }
  return slot;
}

std::string_view enumeratorName(std::string_view type, std::int64_t value) noexcept {
  if (type == "cudaDataType_t") type = "cudaDataType";
  for (const EnumeratorRow& row : enumeratorRows)
    if (row.value == value && row.type == type) return row.name;
  return {};
}

std::optional<std::int64_t> enumeratorValue(std::string_view name) noexcept {
  for (const EnumeratorRow& row : enumeratorRows)
    if (row.name == name) return row.value;
  return std::nullopt;
}

}  // namespace trace
GPUCHECK_DETAIL_END
