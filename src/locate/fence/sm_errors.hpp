// The errors that the SMs have recorded for this process's contexts, whether or not the driver has heard of them.
//
// For each context, the driver opens a debugging session with its kernel module. The guard overhears those requests,
// and this asks through the same sessions. The layouts are those of NVIDIA's open kernel modules, 530 to 595.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "evidence/driver_api.hpp"
#include "platform/optional/page_faults.hpp"
#include "platform/threads.hpp"

GPUCHECK_DETAIL_BEGIN

class SmErrors {
 public:
  SmErrors(const cu::Api& driver, Ioctl ioctl) noexcept;

  /// For each ioctl that the driver has made. It calls nothing of the driver's, whose locks may be held.
  void overhear(int descriptor, std::uint32_t request, const void* parameters) noexcept;
  /// For the context that this thread has just made, if any. Until then, it is taken to be on the smallest GPU.
  void setDevice(cu::CUdevice device) noexcept;

  /// Whether a kernel could end after a fault of which there is no other sign yet.
  [[nodiscard]] bool areNeeded() const noexcept { return areNeeded_; }
  void need() noexcept { areNeeded_ = true; }

  /// Makes any() true of the time `since`, or of a later one. A new answer takes 0.6 ms on an H200.
  void ask(Microseconds since) noexcept;
  [[nodiscard]] bool any() const noexcept { return any_; }
  /// Whether that answer showed warps that wait for the driver, as they do after a fault or a device assert.
  [[nodiscard]] bool arePaused() const noexcept { return arePaused_; }
  /// Leaves out the contexts that have an error or paused warps now.
  void forget() noexcept;

 private:
  struct Session {
    int descriptor;
    std::uint32_t client;
    std::uint32_t handle;
    std::uint32_t smCount;
  };

  struct Signs {
    bool hasError = false;
    bool isPaused = false;
  };

  [[nodiscard]] std::uint32_t smCountOf(cu::CUdevice device) const noexcept;
  template <class Parameters>
  bool control(const Session& session, std::uint32_t command, Parameters& parameters) const noexcept;
  /// Adds to `signs`.
  void read(const Session& session, Signs& signs) const noexcept;

  const cu::Api& driver_;
  Ioctl ioctl_;
  std::uint32_t fewestSms_ = UINT32_MAX;
  std::atomic<bool> areNeeded_;
  std::atomic<bool> any_{false};
  std::atomic<bool> arePaused_{false};
  std::atomic<Microseconds> askedAt_{INT64_MIN};
  Mutex mutex_;
  std::vector<Session> sessions_;
};

GPUCHECK_DETAIL_END
