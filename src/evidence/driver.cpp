#include "evidence/driver.hpp"

#include <array>
#include <cerrno>
#include <cstring>

#include "support/found.hpp"
#include "support/symbols.hpp"
#include "support/text.hpp"

namespace gpucheck::detail {
namespace {

Found<std::string> loadError;

std::optional<Driver> load() {
  void* library = dlopen("libcuda.so.1", RTLD_LAZY);
  if (library == nullptr) {
    loadError.get([reason = dlerror()] { return std::optional<std::string>(reason != nullptr ? reason : ""); });
    return std::nullopt;
  }
  Driver driver;
  bind(library, "cuInit", driver.init);
  bind(library, "cuDriverGetVersion", driver.driverGetVersion);
  bind(library, "cuDeviceGetCount", driver.deviceGetCount);
  bind(library, "cuDeviceGetName", driver.deviceGetName);
  bind(library, "cuDeviceGetAttribute", driver.deviceGetAttribute);
  bind(library, "cuDeviceGetPCIBusId", driver.deviceGetPciBusId);
  bind(library, "cuCtxGetCurrent", driver.ctxGetCurrent);
  bind(library, "cuCtxGetDevice", driver.ctxGetDevice);
  bind(library, "cuMemGetInfo_v2", driver.memGetInfo);
  bind(library, "cuLogsCurrent", driver.logsCurrent);
  bind(library, "cuLogsDumpToMemory", driver.logsDumpToMemory);
  driver.path = pathOf(driver.init);
  return driver;
}

void identify(const Driver& driver, Device& device) {
  constexpr int capabilityMajor = 75;
  constexpr int capabilityMinor = 76;
  std::array<char, 128> name{};
  if (ask(driver.deviceGetName, name.data(), int{name.size() - 1}, device.index) == DriverStatus::success)
    device.name = name.data();
  int major = 0;
  int minor = 0;
  ask(driver.deviceGetAttribute, &major, capabilityMajor, device.index);
  ask(driver.deviceGetAttribute, &minor, capabilityMinor, device.index);
  device.sm = major * 10 + minor;
}

struct Nvml {
  struct Memory {
    unsigned long long total, free, used;
  };
  int (*handleByPciBusId)(const char*, void**) = nullptr;
  int (*memoryInfo)(void*, Memory*) = nullptr;
};

std::optional<Nvml> loadNvml() {
  void* library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  Nvml nvml;
  int (*init)() = nullptr;
  const bool ready = library != nullptr && bind(library, "nvmlInit_v2", init) &&
                     bind(library, "nvmlDeviceGetHandleByPciBusId_v2", nvml.handleByPciBusId) &&
                     bind(library, "nvmlDeviceGetMemoryInfo", nvml.memoryInfo) && init() == 0;
  return ready ? std::optional(nvml) : std::nullopt;
}

}  // namespace

const Driver* findDriver() {
  static Found<Driver> driver;
  return driver.get(load);
}

const Driver* examineDriver(Evidence& evidence) {
  const Driver* driver = findDriver();
  if (driver == nullptr) {
    const std::string* reason = loadError.get([] { return std::optional<std::string>(); });
    if (reason == nullptr) return nullptr;
    evidence.loadError = *reason;
    const bool absent = startsWith(*reason, "libcuda.so.1:") && endsWith(*reason, std::strerror(ENOENT));
    evidence.driver = absent ? DriverState::absent : DriverState::unloadable;
    return nullptr;
  }
  evidence.driverPath = driver->path;
  ask(driver->driverGetVersion, &evidence.driverVersion);
  int count = 0;
  switch (ask(driver->deviceGetCount, &count)) {
    case DriverStatus::success:
      evidence.driver = DriverState::running;
      evidence.deviceCount = count;
      break;
    case DriverStatus::stubLibrary: evidence.driver = DriverState::stub; break;
    case DriverStatus::deinitialized: evidence.driver = DriverState::shutDown; break;
    default: evidence.driver = DriverState::uninitialized;
  }
  return driver;
}

void examineContext(const Driver& driver, Evidence& evidence) {
  void* context = nullptr;
  evidence.hasContext = ask(driver.ctxGetCurrent, &context) == DriverStatus::success && context != nullptr;
  Device& device = evidence.device;
  if (evidence.hasContext) {
    // This answers with the fault's code in a dead context, and is allowed during stream capture.
    std::size_t free = 0;
    std::size_t total = 0;
    evidence.contextStatus = static_cast<int>(ask(driver.memGetInfo, &free, &total));
    if (evidence.contextStatus == 0) {
      device.freeBytes = free;
      device.totalBytes = total;
    }
    ask(driver.ctxGetDevice, &device.index);
  }
  if (device.index < 0 && evidence.deviceCount == 1) device.index = 0;
  if (device.index >= 0) identify(driver, device);
}

void readMemoryWithoutContext(const Driver& driver, Device& device) {
  static Found<Nvml> found;
  const Nvml* nvml = device.index >= 0 ? found.get(loadNvml) : nullptr;
  std::array<char, 32> bus{};
  void* handle = nullptr;
  Nvml::Memory memory{};
  if (nvml != nullptr &&
      ask(driver.deviceGetPciBusId, bus.data(), int{bus.size() - 1}, device.index) == DriverStatus::success &&
      nvml->handleByPciBusId(bus.data(), &handle) == 0 && nvml->memoryInfo(handle, &memory) == 0) {
    device.freeBytes = memory.free;
    device.totalBytes = memory.total;
  }
}

}  // namespace gpucheck::detail
