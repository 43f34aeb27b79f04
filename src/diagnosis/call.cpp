#include "diagnosis/call.hpp"

#include <array>

#include "status/tables.hpp"
#include "support/text.hpp"

namespace gpucheck::detail {

bool isDirect(const Call& call) noexcept {
  return call.library == GPUCHECK_LIBRARY_CUDA || call.library == GPUCHECK_LIBRARY_DRIVER;
}

bool mayHideCause(const Call& call) noexcept {
  return call.library != 0 && call.library != GPUCHECK_LIBRARY_NVRTC && !isDirect(call) &&
         (call.condition == vague || call.condition == Condition::notInitialized ||
          call.condition == Condition::outOfMemory);
}

bool endsContext(int driverCode) noexcept {
  return infoOf(libraryOf<DriverStatus>, driverCode).condition == Condition::contextLost;
}

std::string_view leadingName(std::string_view expression) noexcept {
  for (const std::string_view wrapper : {"::", "gpucheck::", "tolerate(", "::"})
    if (startsWith(expression, wrapper)) expression = trimmed(expression.substr(wrapper.size()));
  return expression.substr(0, expression.find_first_of("(<, "));
}

std::string_view calleeOf(const Call& call) noexcept {
  constexpr std::array<std::string_view, ownLibrary> prefixes = {
      "", "cuda", "cu", "cublas", "cufft", "cusparse", "curand", "cusolver", "nvrtc", "cudnn", "nccl"};
  if (call.library <= 0 || call.library >= ownLibrary) return {};
  const std::string_view name = leadingName(call.expression);
  // A lone name, such as cudaStatus, is a variable.
  const bool isCalled = !name.empty() && !endsWith(call.expression, name);
  return isCalled && startsWith(name, prefixes[static_cast<std::size_t>(call.library)]) ? name : "";
}

bool createsSomething(const Call& call) noexcept {
  const std::string_view callee = calleeOf(call);
  return (contains(callee, "Create") && !contains(callee, "Desc")) || contains(callee, "Plan") ||
         contains(callee, "CommInit");
}

bool isLaunch(const Call& call) noexcept {
  const std::string_view callee = calleeOf(call);
  return call.origin == Origin::launch || call.origin == Origin::blockingLaunch ||
         (isDirect(call) && contains(callee, "Launch") && contains(callee, "Kernel"));
}

bool readsLastError(const Call& call) noexcept { return isDirect(call) && endsWith(calleeOf(call), "LastError"); }

}  // namespace gpucheck::detail
