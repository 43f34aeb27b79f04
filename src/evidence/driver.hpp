// The driver, found at run time. Any function may be null in an old or foreign libcuda.
#pragma once

#include <cstddef>
#include <gpucheck/status.hpp>
#include <string>

#include "evidence/evidence.hpp"

namespace gpucheck::detail {

struct Driver {
  std::string path;
  DriverStatus (*init)(unsigned) = nullptr;
  DriverStatus (*driverGetVersion)(int*) = nullptr;
  DriverStatus (*deviceGetCount)(int*) = nullptr;
  DriverStatus (*deviceGetName)(char*, int, int) = nullptr;
  DriverStatus (*deviceGetAttribute)(int*, int, int) = nullptr;
  DriverStatus (*deviceGetPciBusId)(char*, int, int) = nullptr;
  DriverStatus (*ctxGetCurrent)(void**) = nullptr;
  DriverStatus (*ctxGetDevice)(int*) = nullptr;
  DriverStatus (*memGetInfo)(std::size_t*, std::size_t*) = nullptr;
  DriverStatus (*logsCurrent)(unsigned*, unsigned) = nullptr;
  DriverStatus (*logsDumpToMemory)(unsigned*, char*, std::size_t*, unsigned) = nullptr;
};

template <class... Parameters, class... Arguments>
DriverStatus ask(DriverStatus (*function)(Parameters...), Arguments... arguments) noexcept {
  return function != nullptr ? function(arguments...) : DriverStatus::notSupported;
}

/// Loads libcuda.so.1 without initialising it. Null if that fails.
const Driver* findDriver();

/// Fills in whether the driver is there, which it is, and whether it runs.
const Driver* examineDriver(Evidence& evidence);

/// Fills in the current context's health, and its device.
void examineContext(const Driver& driver, Evidence& evidence);

/// Reads the device's memory through NVML, for when there is no context to ask.
void readMemoryWithoutContext(const Driver& driver, Device& device);

}  // namespace gpucheck::detail
