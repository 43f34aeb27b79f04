#include "status/functions.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>

#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the vendors' names
// Rows hold offsets into one block of names. Thousands of pointers would each be relocated when a program starts.
struct FunctionNames {
#define FUNCTION(library, name, ...) char name[sizeof #name] = #name;
#include "status/functions.def"
#undef FUNCTION
};
constexpr FunctionNames functionNames{};
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

struct FunctionRow {
  std::uint32_t nameOffset : 24;
  std::uint32_t library : 8;
  std::uint32_t traits;

  [[nodiscard]] std::string_view name() const noexcept {
    return reinterpret_cast<const char*>(&functionNames) + nameOffset;
  }
};

namespace table {
using namespace trait;
constexpr FunctionRow rows[] = {
#define FIRST(first, ...) first
#define FUNCTION(library, name, ...) {offsetof(FunctionNames, name), GPUCHECK_LIBRARY_##library, FIRST(__VA_ARGS__, ~)},
#include "status/functions.def"
#undef FUNCTION
#undef FIRST
};
}  // namespace table

}  // namespace

Function functionNamed(std::string_view name) noexcept {
  if (endsWith(name, "_ptds") || endsWith(name, "_ptsz")) name.remove_suffix(5);
  std::array<char, 96> plain{};
  if (name.size() > plain.size()) return {};
  // The version may stand before another suffix: cublasSgemm_v2_64.
  const std::size_t mark = name.rfind("_v");
  if (mark != std::string_view::npos && mark + 2 < name.size() && isDigit(name[mark + 2])) {
    const std::size_t kept = name.copy(plain.data(), mark);
    name = {plain.data(), kept + name.copy(plain.data() + kept, plain.size() - kept, mark + 3)};
  }
  const FunctionRow* row = std::partition_point(std::begin(table::rows), std::end(table::rows),
                                                [name](const FunctionRow& r) { return r.name() < name; });
  if (row == std::end(table::rows) || row->name() != name) return {};
  return {row->name(), static_cast<int>(row->library), row->traits};
}

GPUCHECK_DETAIL_END
