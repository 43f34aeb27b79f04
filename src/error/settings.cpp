#include "error/settings.hpp"

#include "error/output.hpp"
#include "platform/environment.hpp"

GPUCHECK_DETAIL_BEGIN

void warnIfSet(const char* name, const char* choices) noexcept {
  const std::string_view value = trimmed(variable(name));
  if (!value.empty()) notice({name, " is ignored: it takes ", choices, ", and was set to \"", value, "\""});
}

std::optional<bool> environmentSwitch(const char* name) noexcept {
  if (environmentChoice(name, {"1", "on", "true", "yes"}) >= 0) return true;
  if (environmentChoice(name, {"0", "off", "false", "no"}) >= 0) return false;
  return std::nullopt;
}

bool environmentFlag(const char* name) noexcept {
  const std::optional<bool> isOn = environmentSwitch(name);
  if (!isOn) warnIfSet(name, "on or off");
  return isOn.value_or(false);
}

GPUCHECK_DETAIL_END
