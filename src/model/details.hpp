// All that a report says.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/diagnosis.hpp"
#include "model/evidence.hpp"
#include "model/fault.hpp"
#include "status/tables.hpp"

GPUCHECK_DETAIL_BEGIN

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
  std::string description{};  // of what a pointer or a handle is
};

/// What the optional trace adds.
struct Traced {
  std::string function;  // the call that failed, if it was seen
  SourceFrame place;
  std::vector<NamedValue> arguments;
  std::vector<SourceFrame> callers;
  std::vector<std::string> work;  // all that may have faulted, the likeliest first
  std::vector<NamedValue> lines;  // the part of it that text shows, by label
  bool namesLaunch = false;
};

/// Building one with only a status and a site allocates nothing.
struct Details {
  Details(const Library& source, int status, const Site& site) noexcept;
  Details(OwnStatus status, const Site& site) noexcept;

  [[nodiscard]] bool is(OwnStatus status) const noexcept {
    return library == ownLibrary && number == static_cast<int>(status);
  }

  std::error_code code;
  int number;  // the status as its library numbers it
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
  Traced traced;
  std::size_t folded = 0;
  int rank = -1;
  std::string host;

  /// Slow additions, which are made only if the report is read: a failure that is handled stays cheap.
  std::vector<std::function<void(Details&)>> completions;
};

GPUCHECK_DETAIL_END
