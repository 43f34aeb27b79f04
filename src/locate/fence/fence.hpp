// With dumps on, the driver reports a fault late, and a wait for the GPU can succeed first. This closes that window.
//
// A kernel that has faulted ends either after its dump has begun, or, if the fault was in a store, shortly before. Such
// a store is a page fault, which PageFaults has by then, or is past the end of a surface, which only SmErrors shows.
#pragma once

#include <atomic>

#include "evidence/driver_api.hpp"
#include "locate/fence/sm_errors.hpp"
#include "locate/fence/suspensions.hpp"
#include "platform/optional/page_faults.hpp"
#include "platform/threads.hpp"

GPUCHECK_DETAIL_BEGIN

struct FenceTimings {
  /// How long it counts that no dump had begun, or that no SM had an error. On an H200, a kernel ends some 40 ms or
  /// more after the first of these has changed, and at least 2.8 ms after it has faulted.
  Microseconds answerLasts = 1500;
  /// From a fault until it is taken as lost, if its dump has not begun. That usually takes a few milliseconds.
  Microseconds lost = 3 * oneSecond;
  /// For running kernels, before a context goes.
  Microseconds drain = 2 * oneSecond;
  Microseconds dump = 30 * oneSecond;
  /// Some faults, such as an invalid address space, are returned first. From then until the dump writer is loaded.
  Microseconds earlyFault = 500 * millisecond;
  /// From the end of a dump until the driver returns the fault, where the fault may be another GPU's or none at all.
  /// A fault that is certain is given as long as a dump, since it comes later with each process that faults beside it.
  Microseconds surface = 2 * oneSecond;
  /// From then until the driver's thread is done with the dump. An exit before that can crash it.
  Microseconds settle = 500 * millisecond;
};

/// What the fence needs of this process's next dump.
class DumpSigns {
 public:
  [[nodiscard]] virtual bool hasBegun() const noexcept = 0;
  /// Whether its file can be written, and is not whole yet.
  [[nodiscard]] virtual bool isToCome() const noexcept = 0;
  /// Once it is whole: the status for the fault in it, or 0 if there is no dump or it shows no fault.
  [[nodiscard]] virtual int faultCode() const noexcept = 0;
  /// Makes the other three speak of the dump after this one.
  virtual void moveOn() noexcept = 0;
  /// Has the driver write it now, which ends even a sound context. Returns false if the driver cannot be asked.
  [[nodiscard]] virtual bool request() const noexcept = 0;

 protected:
  ~DumpSigns() = default;
};

/// Its functions return the code of a fault that has surfaced, or 0.
class Fence {
 public:
  Fence(const cu::Api& driver, PageFaults& pageFaults, SmErrors& smErrors, DumpSigns& dump,
        const FenceTimings& timings = {}) noexcept
      : driver_(driver), pageFaults_(pageFaults), smErrors_(smErrors), dump_(dump), timings_(timings) {}

  // For after a wait has succeeded. A null context is the current one.
  int afterWait(cu::CUcontext context = nullptr) noexcept;
  int afterStreamWait(cu::CUstream stream) noexcept;
  int afterEventWait(cu::CUevent event) noexcept;

  /// Cheap, and calls nothing of the driver's. If it is false, a wait that has succeeded may stand.
  bool mayHaveFaulted() noexcept;

  Suspensions& suspensions() noexcept { return suspensions_; }

  /// For a thread of its own. Work that is queued behind a lost fault keeps the program's waits inside the driver.
  [[noreturn]] void lookOutForLostFaults() noexcept;

  /// Waits for the work of each context, and then for any dump.
  int drain() noexcept;
  /// Waits for a dump that has begun or is about to, and for no kernel.
  int look() noexcept;
  /// For after a fault has surfaced, which may be before its dump.
  void awaitDump() noexcept;
  /// Returns once the driver is done with any dump.
  void settle() noexcept;

  /// For when a context has been made after one was destroyed. A fault from here on is a new one.
  void startAfresh() noexcept;

  /// The status that a failed call would have had without dumps. With them, the driver gives 719 for a device assert.
  [[nodiscard]] int usualStatus(int status) const noexcept;

 private:
  [[nodiscard]] bool isDumpDue() const noexcept { return pageFaults_.any() || smErrors_.any(); }
  void forgetSigns() noexcept;
  template <class FaultOf>
  int awaitFault(FaultOf faultOf) noexcept;
  int awaitFaultIn(cu::CUcontext context) noexcept;
  void recoverLostFault() noexcept;
  /// It asks the SMs afresh in any case.
  void recoverLostAssert() noexcept;
  template <class FaultOf>
  int awaitHeldFault(FaultOf faultOf) noexcept;
  void awaitKernels() noexcept;
  [[nodiscard]] bool hasOneDevice() const noexcept;
  void finishDump() noexcept;
  [[nodiscard]] bool isDumpOver() const noexcept;

  const cu::Api& driver_;
  PageFaults& pageFaults_;
  SmErrors& smErrors_;
  DumpSigns& dump_;
  FenceTimings timings_;
  Suspensions suspensions_;
  std::atomic<Microseconds> noDumpAt_{INT64_MIN};
  std::atomic<Microseconds> faultSeenAt_{0};
  std::atomic<bool> dumpWasAwaited_{false};  // since the last context ended
  std::atomic<Microseconds> heldSince_{0};   // from the end of a dump until the driver returns a fault, and otherwise 0
  std::atomic<int> dumpedFault_{0};          // what the last dump showed, since the last context ended
  std::atomic<int> neverReturned_{0};        // a fault that the driver has not returned in time, so the fence does
  Mutex finishing_;
};

GPUCHECK_DETAIL_END
