// This process's dumps: turns them on, and tells when the driver is writing one.
//
// They are turned on through the driver's API and never through the environment. A child would inherit that, and its
// faults would come late even if nothing guarded its waits.
#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "evidence/driver_api.hpp"
#include "locate/dump/dump_directory.hpp"
#include "locate/fence/fence.hpp"
#include "platform/optional/request_pipe.hpp"

GPUCHECK_DETAIL_BEGIN

inline cu::Api loadedApi() noexcept {
  cu::Api driver;
  driver.bind(Module::loaded(cu::soname));
  return driver;
}

/// The one that the driver links, through which it talks to its kernel modules.
inline Ioctl driversIoctl() noexcept { return reinterpret_cast<Ioctl>(Module::loaded(cu::soname).find("ioctl")); }

enum class DriverStage { notStarted, initialized, hasContext };
DriverStage driverStage() noexcept;

/// Has the driver write the user's dumps where usersDumps() expects them, even after a change of directory. It must
/// come before the driver reads its settings.
void anchorUsersDumpFile() noexcept;

class OwnDumps final : public DumpSigns {
 public:
  /// For after cuInit and before the first context. Throws std::runtime_error with the reason.
  OwnDumps(const cu::Api& driver, const std::string& job, bool keepsDumps);

  [[nodiscard]] const std::string& directory() const noexcept { return directory_.path; }
  /// Gives the lock up, so that the directory can be cleared.
  void leave() noexcept { const FileLock released = std::move(directory_.lock); }

  /// For before the first context, and only if the guard will answer the driver's mkfifo of the pipe.
  void allowRequests(const cu::Api& driver) const;
  /// Requests a dump that is no fault's, and puts it aside. Returns false if there will be none.
  [[nodiscard]] bool dumpRunningKernels(Microseconds patience) const;

  /// A debugger suspends contexts too, and writes none.
  [[nodiscard]] bool hasWrittenAny() const noexcept { return newDump().has_value() || hasMovedOne_; }

  [[nodiscard]] bool hasBegun() const noexcept override;
  [[nodiscard]] bool isToCome() const noexcept override;
  [[nodiscard]] int faultCode() const noexcept override;
  void moveOn() noexcept override;
  [[nodiscard]] bool request() const noexcept override { return requests_.send(); }

 private:
  [[nodiscard]] std::optional<DatedFile> newDump() const noexcept;

  LockedDirectory directory_;
  RequestPipe requests_;
  std::string file_;
  std::string pattern_;
  bool isPrivate_ = true;
  std::atomic<Microseconds> newSince_{0};
  std::atomic<int> finishedDumps_{0};
  std::atomic<bool> hasMovedOne_{false};
};

/// Whether the driver has loaded the library with which it writes dumps. It does so at the first fault.
bool isDumpWriterLoaded() noexcept;
/// False if that library is missing, as it is in some containers.
bool hasDumpWriter();

GPUCHECK_DETAIL_END
