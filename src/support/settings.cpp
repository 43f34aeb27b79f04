#include "support/settings.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "report/notice.hpp"
#include "support/text.hpp"

namespace gpucheck::detail {
namespace {

std::string_view valueOf(const char* variable) noexcept {
  const char* value = std::getenv(variable);
  return trimmed(value != nullptr ? value : "");
}

}  // namespace

int environmentChoice(const char* variable, std::initializer_list<std::string_view> choices) noexcept {
  const std::string_view value = valueOf(variable);
  int index = 0;
  for (const std::string_view choice : choices) {
    const auto matches = [](char lower, unsigned char given) { return lower == std::tolower(given); };
    if (std::equal(choice.begin(), choice.end(), value.begin(), value.end(), matches)) return index;
    ++index;
  }
  return -1;
}

void warnIfSet(const char* variable, const char* choices) noexcept {
  const std::string_view value = valueOf(variable);
  if (!value.empty()) notice({variable, " is ignored: it takes ", choices, ", and was set to \"", value, "\""});
}

bool environmentFlag(const char* variable) noexcept {
  if (environmentChoice(variable, {"1", "on", "true", "yes"}) >= 0) return true;
  if (environmentChoice(variable, {"0", "off", "false", "no"}) < 0) warnIfSet(variable, "1, on, true, 0, off or false");
  return false;
}

}  // namespace gpucheck::detail
