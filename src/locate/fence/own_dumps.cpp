#include "locate/fence/own_dumps.hpp"

#include <stdexcept>

#include "locate/dump/dump.hpp"
#include "locate/dump/dump_settings.hpp"
#include "locate/dump/finding.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "platform/memory.hpp"
#include "platform/optional/set_variable.hpp"
#include "platform/posix/modules.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

/// A setting in the environment overrides the one given here.
bool enableDumps(const cu::Api& driver, std::string file, bool isLight) {
  const auto set = [&](cu::CUcoredumpSettings attribute, void* value, std::size_t size) {
    return succeeded(driver.coredumpSetGlobal(attribute, value, &size));
  };
  constexpr unsigned skipAbort = 0x10;
  constexpr unsigned skipMemory = 0x2f;
  unsigned flags = skipAbort | (isLight ? skipMemory : 0);
  bool on = true;
  bool off = false;
  // The flags go first, or the driver would abort the process after a dump. Before 555 it has two switches instead.
  return (!variable(dumpFlagsVariable).empty() || set(cu::dumpFlags, &flags, sizeof flags) ||
          (set(cu::dumpAborts, &off, sizeof off) && set(cu::dumpIsLight, &isLight, sizeof isLight))) &&
         (!variable(dumpFileVariable).empty() || set(cu::dumpFile, file.data(), file.size() + 1)) &&
         (!isLight || set(cu::dumpOnException, &on, sizeof on));
}

const char* whyDumpsStayOff(const cu::Api& driver) noexcept {
  int version = 0;
  driver.driverGetVersion(&version);
  return version < 12010 ? "this driver cannot turn dumps on, which takes one for CUDA 12.1 or later"
                         : "the driver refused to turn dumps on, as it does under cuda-gdb";
}

bool isMpsClient(const cu::Api& driver) noexcept {
  int count = 0;
  int usesMps = 0;
  driver.deviceGetCount(&count);
  for (int device = 0; device < count && usesMps == 0; ++device)
    driver.deviceGetAttribute(&usesMps, cu::usesMps, device);
  return usesMps != 0;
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

void anchorUsersDumpFile() noexcept {
  try {
    const std::string_view given = variable(dumpFileVariable);
    if (!given.empty() && given.front() != '/') setVariable(dumpFileVariable, usersDumps().file.c_str());
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): OwnDumps meets it too, and says why
  }
}

OwnDumps::OwnDumps(const cu::Api& driver, const std::string& job, bool keepsDumps)
    : directory_(makeProcessDirectory(job)) {
  const UsersDumps users = usersDumps();
  if (!users.areOn && isMpsClient(driver))
    throw std::runtime_error("this process is a client of MPS, where a dump would fail the other clients");
  isPrivate_ = users.file.empty();
  file_ = isPrivate_ ? directory() + "/new.core" : users.file;
  pattern_ = isPrivate_ ? literalPattern(file_) + "{,.gz}" : users.pattern;
  // The user's path may still hold the dump of an earlier process with the same number.
  newSince_ = isPrivate_ ? 0 : fileTime();
  DumpRecord{keepsDumps || !isPrivate_, newSince_, isPrivate_ ? literalPattern(directory()) + "/*.core*" : pattern_}
      .save(directory());
  if (!enableDumps(driver, file_, !users.areOn)) throw std::runtime_error(whyDumpsStayOff(driver));
}

/// The driver makes a named pipe anew for each context, and fails the context if it cannot. So it gets one that no
/// file system has to support, and that nobody can remove.
void OwnDumps::allowRequests(const cu::Api& driver) const {
  std::string path = requests_.path();
  if (path.empty() || !variable("CUDA_COREDUMP_PIPE").empty()) return;
  bool on = true;
  std::size_t size = path.size() + 1;
  if (succeeded(driver.coredumpSetGlobal(cu::dumpPipe, path.data(), &size)))
    driver.coredumpSetGlobal(cu::dumpOnRequest, &on, &(size = sizeof on));
}

bool OwnDumps::dumpRunningKernels(Microseconds patience) const {
  const std::string path = directory() + requestedDumpName;
  // Otherwise it would go to the user's own file, and hold all that the user wants of a fault.
  if (!isPrivate_ || hasBegun() || !request()) return false;
  // It is renamed at once, so that nobody takes it for a fault's if the process is killed meanwhile.
  const auto isWhole = [&] {
    renameFile(file_, path);
    return fileExists(path.c_str()) && !isOpenInProcess(path);
  };
  if (!waitUntil(isWhole, patience)) removePath(path);
  return true;
}

std::optional<DatedFile> OwnDumps::newDump() const noexcept {
  std::optional<DatedFile> newest;
  ifMemoryAllows([&] {
    for (DatedFile& dump : filesMatching(pattern_, newSince_)) newest = std::move(dump);
  });
  return newest;
}

// The writer stays loaded, so only a new file shows a later fault.
bool OwnDumps::hasBegun() const noexcept { return finishedDumps_ == 0 ? isDumpWriterLoaded() : newDump().has_value(); }

bool OwnDumps::isToCome() const noexcept {
  bool isToCome = false;
  ifMemoryAllows([&] {
    const std::string folder = file_.substr(0, file_.rfind('/') + 1);
    const std::optional<DatedFile> dump = newDump();
    // cuda-gdb loads the writer too, for its own ends.
    isToCome =
        dump ? isOpenInProcess(dump->path) : !isBeingDebugged() && (contains(folder, "%") || isWritable(folder + "."));
  });
  return isToCome;
}

int OwnDumps::faultCode() const noexcept {
  const std::optional<DatedFile> dump = newDump();
  if (!dump) return 0;
  try {
    DumpFile file(dump->path, nullptr);
    if (findFault(file).fault.kind == assertKind) return static_cast<int>(DriverStatus::assert);
  } catch (const NoFaultInDump&) {
    return 0;
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the driver still wrote it for a fault
  }
  return static_cast<int>(DriverStatus::launchFailed);
}

void OwnDumps::moveOn() noexcept {
  const std::optional<DatedFile> dump = newDump();
  const int number = ++finishedDumps_;
  if (!dump) return;
  hasMovedOne_ = true;
  if (!isPrivate_) {
    newSince_ = dump->writtenAt + 1;
    return;
  }
  // The driver would write the next dump over this one.
  ifMemoryAllows([&] {
    renameFile(dump->path, directory() + "/" + std::to_string(number) + dump->path.substr(dump->path.rfind(".core")));
  });
}

bool isDumpWriterLoaded() noexcept { return isModuleLoaded("libcudadebugger"); }

bool hasDumpWriter() {
  const std::string path = pathOf(loadedApi().init.function);
  return path.empty() || fileExists((path.substr(0, path.rfind('/')) + "/libcudadebugger.so.1").c_str()) ||
         isDumpWriterLoaded();
}

GPUCHECK_DETAIL_END
