#include "locate/late_start.hpp"

#include "support/symbols.hpp"

namespace gpucheck::detail {

DriverStage driverStage() noexcept {
  void* driver = loadedLibrary("libcuda.so.1");
  int (*deviceCount)(int*) = nullptr;
  int (*currentContext)(void**) = nullptr;
  int (*primaryState)(int, unsigned*, int*) = nullptr;
  int count = 0;
  if (driver == nullptr || !bind(driver, "cuDeviceGetCount", deviceCount) || deviceCount(&count) != 0)
    return DriverStage::notStarted;
  void* context = nullptr;
  if (bind(driver, "cuCtxGetCurrent", currentContext)) currentContext(&context);
  int isActive = 0;
  unsigned flags = 0;
  if (bind(driver, "cuDevicePrimaryCtxGetState", primaryState))
    for (int device = 0; device < count && isActive == 0; ++device) primaryState(device, &flags, &isActive);
  return context != nullptr || isActive != 0 ? DriverStage::hasContext : DriverStage::initialized;
}

bool enableDumpsInDriver(std::string path) {
  enum Attribute { onException = 1, file = 5, generationFlags = 7 };  // CUcoredumpSettings
  int (*setGlobal)(int, void*, std::size_t*) = nullptr;
  if (!bind(loadedLibrary("libcuda.so.1"), "cuCoredumpSetAttributeGlobal", setGlobal)) return false;
  const auto set = [&](Attribute attribute, void* value, std::size_t size) {
    return setGlobal(attribute, value, &size) == 0;
  };
  unsigned skipMemoryAndAbort = 0x3f;
  bool on = true;
  // The flags go first: without them the driver would abort the process after the dump.
  return set(generationFlags, &skipMemoryAndAbort, sizeof skipMemoryAndAbort) &&
         set(file, path.data(), path.size() + 1) && set(onException, &on, sizeof on);
}

}  // namespace gpucheck::detail
