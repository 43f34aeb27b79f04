// A call's arguments, and what they stood for when it failed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trace/pointers.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {

struct Value {
  std::string name;  // a descriptor's field is "matA.cols"
  Parameter parameter;
  std::int64_t number = 0;
  std::string text;
  std::optional<Pointer> pointer{};
  std::optional<Handle> handle{};

  [[nodiscard]] bool isField() const noexcept { return name.find('.') != std::string::npos; }
  /// What follows "x is", for a pointer or a handle of which something is known; otherwise "".
  [[nodiscard]] std::string description() const;
  /// Those that a descriptor was made with, unless they have been replaced.
  [[nodiscard]] std::vector<Value> pointersInside() const;
};

struct Snapshot {
  const Signature* signature = nullptr;
  int status = 0;
  std::vector<Value> values;
  std::vector<std::pair<std::string, std::int64_t>> facts{};  // that only the rules read

  [[nodiscard]] const Value* find(std::string_view name) const noexcept;
  /// A value, a fact about one such as "dst.room", or an enumerator. Nothing if it is not known.
  [[nodiscard]] std::optional<std::int64_t> number(std::string_view name) const;
};

/// `real` is the vendor's function, by which its library is found to read descriptors with; 0 leaves them unread.
Snapshot snapshotOf(const Signature& signature, const Word* words, int status, Word real, PointerSurvey& survey);

}  // namespace trace
GPUCHECK_DETAIL_END
