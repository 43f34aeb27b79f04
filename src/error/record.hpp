// What an Error points to.
#pragma once

#include <atomic>
#include <gpucheck/detail/failure.hpp>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "diagnosis/diagnosis.hpp"
#include "error/fault.hpp"
#include "status/tables.hpp"

namespace gpucheck::detail {

/// Borrows a literal until own() copies it. A report thus outlives an unloaded plugin, and still has its place when
/// there is no memory for the copy.
class Text {
 public:
  Text(const char* literal = "") noexcept : literal_(literal != nullptr ? literal : "") {}
  explicit Text(std::string text) noexcept : literal_(""), copy_(std::move(text)) {}

  void own() {
    if (copy_.empty()) copy_ = literal_;
    literal_ = "";
  }
  [[nodiscard]] const char* get() const noexcept { return copy_.empty() ? literal_ : copy_.c_str(); }
  [[nodiscard]] const std::string& owned() const noexcept { return copy_; }

 private:
  const char* literal_;
  std::string copy_;
};

struct NamedValue {
  std::string name;
  std::string value;
};

/// Building one with only a status and a site allocates nothing.
struct Details {
  Details(const Library& source, int status, const Site& site) noexcept;
  Details(OwnStatus status, const Site& site) noexcept;

  [[nodiscard]] bool is(OwnStatus status) const noexcept {
    return library == ownLibrary && code.value() == static_cast<int>(status);
  }

  std::error_code code;
  int library;
  bool isKnownStatus;
  Text statusName;
  Text description;
  Text file;
  int line;
  Text function;
  Text expression;
  std::string message;
  std::vector<NamedValue> arguments;

  Call call;
  Evidence evidence;
  Diagnosis diagnosis;
  std::optional<Fault> fault;
  bool precededLaunch = false;  // an error that a launch found pending
  std::size_t folded = 0;
  int rank = -1;
  std::string host;
};

struct Record {
  explicit Record(Details&& content) noexcept : details(std::move(content)) {}

  const Details details;
  std::atomic<int> references{1};
  std::atomic<int> exceptions{0};  // live Exceptions that carry it
  std::atomic<bool> reported{false};
};

/// Also serves a moved-from Error.
Record& recordOf(const Error& error) noexcept;
inline const Details& detailsOf(const Error& error) noexcept { return recordOf(error).details; }

/// Falls back on a fixed reserve when the heap is exhausted.
Error makeError(Details&& details) noexcept;

/// Runs `step`, and carries on without it if it runs out of memory.
template <class Step>
void ifMemoryAllows(Step step) noexcept {
  try {
    step();
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): a shorter report beats none
  }
}

}  // namespace gpucheck::detail
