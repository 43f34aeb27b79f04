#include "trace/rules.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "trace/expression.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {
namespace {

constexpr auto shortage = Rule::Explains::shortage;
constexpr auto kernelsFault = Rule::Explains::fault;

constexpr Rule rules[] = {
#include "trace/rules.def"
};

bool matchesOne(std::string_view pattern, std::string_view name) noexcept {
  if (startsWith(pattern, "*"))
    return matchesOne(pattern.substr(1), name) || (!name.empty() && matchesOne(pattern, name.substr(1)));
  if (pattern.empty() || name.empty()) return pattern.empty() && name.empty();
  return (pattern[0] == '?' || pattern[0] == name[0]) && matchesOne(pattern.substr(1), name.substr(1));
}

std::string withParameter(std::string_view text, std::string_view parameter) {
  std::string result;
  for (const char c : text) c == '$' ? result.append(parameter) : result.append(1, c);
  return result;
}

Number valueOf(std::string_view expression, const Snapshot& call) {
  return evaluate(expression, [&](std::string_view name) { return call.number(name); });
}

}  // namespace

bool matches(std::string_view patterns, std::string_view name) noexcept {
  while (!patterns.empty())
    if (matchesOne(takeUntil(patterns, ' '), name)) return true;
  return false;
}

std::vector<Rule> allRules() { return {std::begin(rules), std::end(rules)}; }

std::vector<BrokenRule> brokenRules(const Snapshot& call, Rule::Explains explains) {
  std::vector<BrokenRule> broken;
  for (const Rule& rule : rules) {
    const bool applies =
        rule.explains == explains || (rule.explains == shortage && explains == Rule::Explains::refusal);
    if (!applies || !matches(rule.functions, call.signature->function.name)) continue;
    const auto check = [&](const std::string& parameter) {
      if (valueOf(withParameter(rule.isBroken, parameter), call).value_or(0) != 0) broken.push_back({&rule, parameter});
    };
    if (!contains(rule.isBroken, "$")) {
      check("");
      continue;
    }
    for (const Value& value : call.values)
      if (!value.isField()) check(value.name);
  }
  return broken;
}

std::string BrokenRule::fill(std::string_view text, const Snapshot& call) const {
  const std::string whole = withParameter(text, parameter);
  std::string result;
  for (std::string_view rest = whole; !rest.empty();) {
    result += takeUntil(rest, '{');
    const std::string_view field = takeUntil(rest, '}');
    const bool describes = startsWith(field, "@");
    if (const Value* value = call.find(field.substr(describes ? 1 : 0))) {
      result += describes ? value->description() : value->text;
    } else if (!field.empty()) {
      const Number number = valueOf(field, call);
      result += number ? std::to_string(*number) : "?";
    }
  }
  return result;
}

}  // namespace trace
GPUCHECK_DETAIL_END
