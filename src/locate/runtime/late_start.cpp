#include "locate/runtime/late_start.hpp"

#include "evidence/driver_api.hpp"
#include "platform/files.hpp"
#include "platform/modules.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

cu::Api loadedApi() noexcept {
  cu::Api driver;
  driver.bind(Module::loaded(cu::soname));
  return driver;
}

}  // namespace

DriverStage driverStage() noexcept {
  const cu::Api driver = loadedApi();
  int count = 0;
  if (!succeeded(driver.deviceGetCount(&count))) return DriverStage::notStarted;
  int isActive = 0;
  unsigned flags = 0;
  for (int device = 0; device < count && isActive == 0; ++device) driver.primaryGetState(device, &flags, &isActive);
  return currentContext(driver) != nullptr || isActive != 0 ? DriverStage::hasContext : DriverStage::initialized;
}

bool enableDumpsInDriver(std::string path) {
  const cu::Api driver = loadedApi();
  const auto set = [&](cu::CUcoredumpSettings attribute, void* value, std::size_t size) {
    return succeeded(driver.coredumpSetGlobal(attribute, value, &size));
  };
  unsigned skipMemoryAndAbort = 0x3f;
  bool on = true;
  bool off = false;
  // The flags go first: without them the driver would abort the process after the dump. Before 555 it has two switches.
  return (set(cu::dumpFlags, &skipMemoryAndAbort, sizeof skipMemoryAndAbort) ||
          (set(cu::dumpAborts, &off, sizeof off) && set(cu::dumpIsLight, &on, sizeof on))) &&
         set(cu::dumpFile, path.data(), path.size() + 1) && set(cu::dumpOnException, &on, sizeof on);
}

bool hasDumpWriter() {
  const cu::Api driver = loadedApi();
  const std::string path = pathOf(driver.init.function);
  return path.empty() || fileExists((path.substr(0, path.rfind('/')) + "/libcudadebugger.so.1").c_str()) ||
         isModuleLoaded("libcudadebugger");
}

GPUCHECK_DETAIL_END
