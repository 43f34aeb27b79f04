#include "model/call.hpp"

#include "status/tables.hpp"
#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN

Function calleeOf(std::string_view expression, int library) noexcept {
  const Function function = functionNamed(calleeIn(expression));
  return function.library == library ? function : Function();
}

Function calleeOf(const Call& call) noexcept {
  return call.origin == Origin::beforeLaunch ? functionNamed("cudaGetLastError")
                                             : calleeOf(call.expression, call.library);
}

bool isDirect(const Call& call) noexcept {
  return call.library == GPUCHECK_LIBRARY_CUDA || call.library == GPUCHECK_LIBRARY_DRIVER;
}

bool usesDriver(int library) noexcept {
  return library != 0 && library != GPUCHECK_LIBRARY_NVRTC && library != GPUCHECK_LIBRARY_NVJITLINK &&
         library != GPUCHECK_LIBRARY_NVML;
}

bool mayHideCause(const Call& call) noexcept {
  return usesDriver(call.library) && !isDirect(call) &&
         (call.condition == vague || call.condition == Condition::notInitialized ||
          call.condition == Condition::outOfMemory);
}

bool isLaunch(const Call& call) noexcept {
  return call.callee ? call.callee.does(trait::launches)
                     : call.origin == Origin::launch || call.origin == Origin::blockingLaunch;
}

bool showsLaunch(const Call& call) noexcept {
  const std::string_view text = call.expression;
  return isLaunch(call) && (call.callee || contains(text.substr(0, text.find('(')), "<<<"));
}

bool onlyReleases(const Call& call) noexcept {
  const std::string_view name = call.callee.name;
  for (const char* verb : {"Free", "Destroy", "Release", "Unregister", "Unload", "Unmap", "Close"})
    if (contains(name, verb)) return !contains(name, "FreeNode");
  return call.callee.does(trait::destroysContext);
}

bool endsContext(int driverCode) noexcept {
  return infoOf(libraryOf<DriverStatus>, driverCode).condition == Condition::contextLost;
}

bool showsDeadContext(int driverCode) noexcept {
  const auto status = static_cast<DriverStatus>(driverCode);
  return endsContext(driverCode) || status == DriverStatus::eccUncorrectable ||
         status == DriverStatus::nvlinkUncorrectable;
}

bool isCaptureCode(int driverCode) noexcept {
  return driverCode >= static_cast<int>(DriverStatus::streamCaptureUnsupported) &&
         driverCode <= static_cast<int>(DriverStatus::streamCaptureWrongThread);
}

GPUCHECK_DETAIL_END
