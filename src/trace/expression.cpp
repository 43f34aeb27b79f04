#include "trace/expression.hpp"

#include <algorithm>
#include <charconv>

#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {
namespace {

// From the loosest binding to the tightest.
constexpr std::string_view levels[] = {"||", "&&", "&", "== !=", "<= >= < >", "+ -", "* / %"};

Number apply(std::string_view sign, Number left, Number right) noexcept {
  // One side can settle these.
  if (sign == "&&" && (left == 0 || right == 0)) return 0;
  if (sign == "||" && (left.value_or(0) != 0 || right.value_or(0) != 0)) return 1;
  if (!left || !right) return std::nullopt;
  const std::int64_t a = *left;
  const std::int64_t b = *right;
  std::int64_t result = 0;
  if (sign == "&&" || sign == "||") return sign == "&&";
  if (sign == "&") return a & b;
  if (sign == "==" || sign == "!=") return (a == b) == (sign == "==");
  if (sign[0] == '<' || sign[0] == '>') return a == b ? sign.size() == 2 : (a < b) == (sign[0] == '<');
  if (sign == "+") return __builtin_add_overflow(a, b, &result) ? Number() : result;
  if (sign == "-") return __builtin_sub_overflow(a, b, &result) ? Number() : result;
  if (sign == "*") return __builtin_mul_overflow(a, b, &result) ? Number() : result;
  if (b <= 0) return std::nullopt;
  return sign == "/" ? a / b : a % b;
}

class Evaluator {
 public:
  Evaluator(std::string_view text, const NameLookup& lookup) noexcept : rest_(text), lookup_(lookup) {}

  Number choice() {
    const Number condition = binary(0);
    if (!take("?")) return condition;
    const Number first = choice();
    require(":");
    const Number second = choice();
    if (!condition) return std::nullopt;
    return *condition != 0 ? first : second;
  }

  [[nodiscard]] bool hasReadAll() const noexcept { return isSound_ && trimmed(rest_).empty(); }

 private:
  bool take(std::string_view sign) noexcept {
    rest_ = trimmed(rest_);
    const bool isNext = startsWith(rest_, sign) && !(sign == "&" && startsWith(rest_, "&&"));
    if (isNext) rest_.remove_prefix(sign.size());
    return isNext;
  }

  void require(std::string_view sign) noexcept { isSound_ = take(sign) && isSound_; }

  Number binary(std::size_t level) {
    if (level == std::size(levels)) return operand();
    Number left = binary(level + 1);
    for (std::string_view signs = levels[level]; !signs.empty();) {
      if (const std::string_view sign = takeUntil(signs, ' '); take(sign)) {
        left = apply(sign, left, binary(level + 1));
        signs = levels[level];
      }
    }
    return left;
  }

  Number operand() {
    if (take("!")) return apply("==", operand(), 0);
    if (take("-")) return apply("-", 0, operand());
    if (take("(")) {
      const Number inner = choice();
      require(")");
      return inner;
    }
    if (take("'")) return static_cast<unsigned char>(takeUntil(rest_, '\'').front());
    const auto length =
        std::find_if(rest_.begin(), rest_.end(), [](char c) { return !isNameCharacter(c) && c != '.'; }) -
        rest_.begin();
    const std::string_view word = rest_.substr(0, static_cast<std::size_t>(length));
    rest_.remove_prefix(word.size());
    isSound_ = isSound_ && !word.empty();
    std::int64_t number = 0;
    if (word.empty()) return std::nullopt;
    return std::from_chars(word.data(), word.data() + word.size(), number).ec == std::errc() ? number : lookup_(word);
  }

  std::string_view rest_;
  const NameLookup& lookup_;
  bool isSound_ = true;
};

}  // namespace

Number evaluate(std::string_view text, const NameLookup& lookup, bool* isWellFormed) {
  Evaluator evaluator(text, lookup);
  const Number result = evaluator.choice();
  if (isWellFormed != nullptr) *isWellFormed = evaluator.hasReadAll();
  return evaluator.hasReadAll() ? result : std::nullopt;
}

}  // namespace trace
GPUCHECK_DETAIL_END
