#include "trace/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/driver.hpp"
#include "render/kernel_arguments.hpp"
#include "render/names.hpp"
#include "trace/bindings.hpp"
#include "trace/host_symbols.hpp"
#include "trace/vendor_words.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {
namespace {

/// cuBLASLt's descriptors change after they are made, so they are asked.
struct Attribute {
  std::string_view noun;
  int number;
  std::string_view type;
  std::string_view name;
};
constexpr Attribute attributes[] = {
    {"operation", 0, "cublasComputeType_t", "computeType"},
    {"operation", 1, "cudaDataType", "scaleType"},
    {"operation", 3, "cublasOperation_t", "transa"},
    {"operation", 4, "cublasOperation_t", "transb"},
    {"layout", 0, "cudaDataType", "type"},
    {"layout", 1, "cublasLtOrder_t", "order"},
    {"layout", 2, "uint64_t", "rows"},
    {"layout", 3, "uint64_t", "cols"},
    {"layout", 4, "int64_t", "ld"},
};

std::string numberText(const Parameter& parameter, std::int64_t number) {
  const auto bits = static_cast<std::uint64_t>(number);
  switch (parameter.kind) {
    case Kind::pointer: return addressText(bits);
    case Kind::handle: return parameter.noun == "plan" ? std::to_string(number) : addressText(bits);
    case Kind::size: return std::to_string(bits);
    case Kind::letter:
      return number > ' ' && number < 127 ? fmt::format("'{:c}'", static_cast<char>(number)) : std::to_string(number);
    default: break;
  }
  const std::string_view enumerator = enumeratorName(parameter.type, number);
  return enumerator.empty() ? std::to_string(number) : std::string(enumerator);
}

Value valueOf(std::string name, const Parameter& parameter, Word word) {
  const std::int64_t number = parameter.numberIn(word);
  if (parameter.kind != Kind::shape) return {std::move(name), parameter, number, numberText(parameter, number)};
  const Dim3& shape = at<Dim3>(word);
  return {std::move(name), parameter, 0, shapeText({shape.x, shape.y, shape.z})};
}

void addAttributes(const Value& value, Word real, std::vector<Value>& fields) {
  int (*get)(void*, int, void*, std::size_t, std::size_t*) = nullptr;
  const bool isLayout = value.parameter.noun == "layout";
  if (!bindBeside(real, isLayout ? "cublasLtMatrixLayoutGetAttribute" : "cublasLtMatmulDescGetAttribute", get)) return;
  for (const Attribute& attribute : attributes) {
    const Parameter parameter = parameterOf(attribute.type, attribute.name);
    Word word = 0;
    std::size_t written = 0;
    if (attribute.noun == value.parameter.noun && get(pointerIn(static_cast<Word>(value.number)), attribute.number,
                                                      &word, parameter.kind == Kind::narrow ? 4 : 8, &written) == 0)
      fields.push_back(valueOf(fmt::format("{}.{}", value.name, attribute.name), parameter, word));
  }
}

/// Any other descriptor stays as it was made, but for its pointers and its count of entries.
void addFields(const Value& value, const Handle& handle, Word real, std::vector<Value>& fields) {
  if (handle.end.time != 0) return;
  if (handle.noun == "operation" || handle.noun == "layout") return addAttributes(value, real, fields);  // NOLINT
  const std::vector<Parameter>& parameters = handle.madeBy->parameters;
  for (std::size_t i = 0; i < std::min(parameters.size(), handle.madeWith.size()); ++i) {
    const Parameter& parameter = parameters[i];
    if (parameter.kind <= Kind::size &&
        isAmong(parameter.name, "rows cols size ld valueType order idxBase nx ny nz type batch flags Flags"))
      fields.push_back(valueOf(fmt::format("{}.{}", value.name, parameter.name == "Flags" ? "flags" : parameter.name),
                               parameter, handle.madeWith[i]));
  }
  for (Value& pointer : value.pointersInside())
    if (pointer.number == 0) fields.push_back(std::move(pointer));
}

void addDeviceFacts(Snapshot& snapshot) {
  const Driver* driver = loadedDriver();
  int device = 0;
  int count = 0;
  if (driver == nullptr || !succeeded(driver->deviceGetCount(&count))) return;
  snapshot.facts.emplace_back("gpu.count", count);
  if (currentContext(*driver) != nullptr ? !succeeded(driver->ctxGetDevice(&device)) : count != 1) return;
  for (const auto& [name, attribute] : {std::pair("gpu.major", cu::capabilityMajor),
                                        {"gpu.readsHostMemory", cu::readsHostMemory},
                                        {"gpu.sharedMemory", cu::sharedMemoryOptIn}})
    if (int answer = 0; succeeded(driver->deviceGetAttribute(&answer, attribute, device)))
      snapshot.facts.emplace_back(name, answer);
}

std::optional<std::int64_t> factAbout(const Pointer& pointer, std::string_view fact) {
  using Is = Pointer::Is;
  if (pointer.is == Is::unknown) return std::nullopt;
  for (const auto& [name, is] : {std::pair("isDevice", Is::device),
                                 {"isManaged", Is::managed},
                                 {"isPinned", Is::pinned},
                                 {"isHost", Is::host},
                                 {"isFreed", Is::freed},
                                 {"isUnmapped", Is::unmapped}})
    if (fact == name) return pointer.is == is;
  if (fact == "wasDevice") return pointer.is == Is::host && pointer.record;
  if (fact == "wasReset") return pointer.is == Is::freed && pointer.record && pointer.record->end.wasReset;
  if (pointer.size == 0 || pointer.is == Is::freed) return std::nullopt;
  if (fact == "offset") return pointer.address - pointer.start;
  // Ranges that untraced code has mapped may adjoin one another.
  if (fact == "room" && pointer.record) return pointer.start + pointer.size - pointer.address;
  return std::nullopt;
}

std::optional<std::int64_t> factAbout(const Handle& handle, std::string_view fact) {
  if (fact == "isDestroyed") return handle.end.time != 0;
  if (handle.end.time != 0) return std::nullopt;
  if (fact == "isRecorded") return handle.recordedAt != 0;
  if (fact == "isPlanned") return handle.madeBy->function.name != "cufftCreate";
  return std::nullopt;
}

}  // namespace

std::string Value::description() const {
  if (pointer) return pointer->description();
  if (!handle) return {};
  const char* article = contains("aeio", handle->noun.substr(0, 1)) ? "an" : "a";
  return fmt::format("{} {} made {}{}", article, handle->noun, placeText(handle->madeAt),
                     handle->end.time != 0 ? " and " + endText(handle->end, "destroyed") : "");
}

std::vector<Value> Value::pointersInside() const {
  std::vector<Value> pointers;
  if (!handle || handle->pointsSince == 0) return pointers;
  const std::vector<Parameter>& parameters = handle->madeBy->parameters;
  for (std::size_t i = 0; i < std::min(parameters.size(), handle->madeWith.size()); ++i)
    if (parameters[i].type == "void*")
      pointers.push_back(valueOf(fmt::format("{}.{}", name, parameters[i].name), parameters[i], handle->madeWith[i]));
  return pointers;
}

const Value* Snapshot::find(std::string_view name) const noexcept {
  const auto found = std::find_if(values.begin(), values.end(), [name](const Value& v) { return v.name == name; });
  return found != values.end() ? &*found : nullptr;
}

std::optional<std::int64_t> Snapshot::number(std::string_view name) const {
  if (name == "status") return status;
  if (const Value* value = find(name)) return value->number;
  for (const auto& fact : facts)
    if (fact.first == name) return fact.second;
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return enumeratorValue(name);
  const Value* owner = find(name.substr(0, dot));
  const std::string_view fact = name.substr(dot + 1);
  if (owner == nullptr) return std::nullopt;
  if (fact == "isSize") return owner->parameter.type == "size_t";
  if (fact == "isPointer") return owner->parameter.kind == Kind::pointer;
  if (fact == "isStream") return owner->parameter.noun == "stream";
  if (fact == "isEvent") return owner->parameter.kind == Kind::handle && owner->parameter.noun == "event";
  if (owner->pointer) return factAbout(*owner->pointer, fact);
  return owner->handle ? factAbout(*owner->handle, fact) : std::nullopt;
}

Snapshot snapshotOf(const Signature& signature, const Word* words, int status, Word real, PointerSurvey& survey) {
  Snapshot snapshot{&signature, status, {}};
  std::vector<Value> fields;
  for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    if (parameter.kind == Kind::unread) continue;
    Value value = valueOf(std::string(parameter.name), parameter, words[i]);
    if (parameter.kind == Kind::pointer) value.pointer = survey(words[i]);
    if (parameter.type == "char*" && value.pointer && value.pointer->is == Pointer::Is::host &&
        isAmong(parameter.name, "name fname name_expression"))
      value.text = fmt::format("\"{:.200}\"", &at<char>(words[i]));
    if (parameter.kind == Kind::handle) value.handle = handleNamed(static_cast<Word>(value.number));
    if (value.handle && value.handle->noun != parameter.noun) value.handle.reset();
    if (value.handle) addFields(value, *value.handle, real, fields);
    snapshot.values.push_back(std::move(value));
  }
  snapshot.values.insert(snapshot.values.end(), fields.begin(), fields.end());
  if (!signature.parameters.empty() && signature.parameters[0].name == "handle" && real != 0)
    if (const std::optional<Binding> binding = bindings.of(words[0]))
      snapshot.facts.emplace_back("handle.pointerMode", binding->pointerMode);
  addDeviceFacts(snapshot);
  return snapshot;
}

}  // namespace trace
GPUCHECK_DETAIL_END
