// The errors that the SMs have recorded for this process's contexts, whether or not the driver has heard of them.
//
// For each context, the driver opens a debugging session with its kernel module. The guard overhears those requests,
// and this asks through the same sessions.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "evidence/driver_api.hpp"
#include "locate/fence/debug_session.hpp"
#include "platform/threads.hpp"

GPUCHECK_DETAIL_BEGIN

class SmErrors {
 public:
  SmErrors(const cu::Api& driver, Ioctl ioctl) noexcept;

  /// For each ioctl that the driver has made. It calls nothing of the driver's, whose locks may be held.
  void overhear(int descriptor, std::uint32_t request, const void* parameters) noexcept;
  /// Its context is taken to be on the smallest GPU.
  [[nodiscard]] DebugSession sessionOf(int descriptor, std::uint32_t client, std::uint32_t handle) const noexcept {
    return {ioctl_, descriptor, client, handle, fewestSms_};
  }
  /// For the context that this thread has just made, if any.
  void setDevice(cu::CUdevice device) noexcept;

  /// Whether a kernel could end after a fault of which there is no other sign yet.
  [[nodiscard]] bool areNeeded() const noexcept { return areNeeded_; }
  void need() noexcept { areNeeded_ = true; }

  /// Makes any() true of the time `since`, or of a later one. A new answer takes 0.6 ms on an H200.
  void ask(Microseconds since) noexcept;
  [[nodiscard]] bool any() const noexcept { return any_; }
  [[nodiscard]] bool arePaused() const noexcept { return arePaused_; }
  /// Leaves out the contexts that have an error or paused warps now.
  void forget() noexcept;

 private:
  [[nodiscard]] std::uint32_t smCountOf(cu::CUdevice device) const noexcept;

  const cu::Api& driver_;
  Ioctl ioctl_;
  std::uint32_t fewestSms_ = UINT32_MAX;
  std::atomic<bool> areNeeded_;
  std::atomic<bool> any_{false};
  std::atomic<bool> arePaused_{false};
  std::atomic<Microseconds> askedAt_{INT64_MIN};
  Mutex mutex_;
  std::vector<DebugSession> sessions_;
};

GPUCHECK_DETAIL_END
