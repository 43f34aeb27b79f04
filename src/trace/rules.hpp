// The vendors' rules for arguments. They are data, and are run only on a call that has failed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "trace/snapshot.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {

struct Rule {
  enum class Explains {
    refusal,   // a status that says no more than that the call was refused
    shortage,  // that, or out of memory
    fault,     // the call succeeded, and its kernel faulted
  };

  std::string_view functions;  // names with ? for a letter and * for any text, separated by spaces
  std::string_view isBroken;   // an expression; $ stands for each parameter in turn
  std::string_view finding;    // {x} is a value or an expression, and {@x} says what x is
  std::string_view advice{};
  Explains explains = Explains::refusal;
};

struct BrokenRule {
  const Rule* rule;
  std::string parameter;  // that $ stands for

  /// One of the rule's texts, filled in.
  [[nodiscard]] std::string fill(std::string_view text, const Snapshot& call) const;
};

std::vector<BrokenRule> brokenRules(const Snapshot& call, Rule::Explains explains);

// For the test that holds the rules against the table of functions.
std::vector<Rule> allRules();
bool matches(std::string_view patterns, std::string_view name) noexcept;

}  // namespace trace
GPUCHECK_DETAIL_END
