// With dumps on, the driver reports a fault late, and a wait for the GPU can succeed first. This closes that window.
//
// From a fault until its dump is written, the GPU runs nothing more for that context. A timed event needs the GPU but
// no SM and no memory, so on a stream of its own it completes at once in a sound context, and after the dump in one
// that has faulted. The program's unfinished work can hold it up too: if that fills every hardware queue, whatever the
// streams' priorities are, or if the loading of a kernel is waiting for a running one.
#pragma once

#include <array>
#include <atomic>
#include <climits>

#include "evidence/driver_api.hpp"
#include "locate/fence/program_streams.hpp"
#include "platform/threads.hpp"

GPUCHECK_DETAIL_BEGIN

/// The defaults rest on an H100, where a fault holds its kernel up for at least 5 ms, and the driver loads its dump
/// writer about 1 ms after that.
struct FenceTimings {
  /// An event that completed shows that nothing had faulted when it was recorded, and so that no kernel which ends
  /// within this time has.
  Microseconds proofLasts = 3500;
  /// When the next event is recorded, without waiting for it, so that a busy program never has to.
  Microseconds renewAfter = 1500;
  /// How long an event may take before the dump writer's absence is taken as proof. On a busy or a shared GPU, both are
  /// late. It applies only while the program may have unfinished work, since a kernel that waits for the host can hold
  /// the event up for good.
  Microseconds patience = 2 * oneSecond;
  /// The same while events are known to be held up, so that such a program does not crawl.
  Microseconds stuckPatience = 200 * millisecond;
  /// How long a wait is held with no such work and no dump, before the user is told.
  Microseconds silence = 10 * oneSecond;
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
  /// The CUDA version of the first driver that is known not to hold faults back, and needs no fence.
  int unneededFrom = INT_MAX;
};

/// What the fence needs to know of this process's next dump.
class DumpSigns {
 public:
  [[nodiscard]] virtual bool hasBegun() const noexcept = 0;
  /// Whether its file can be written, and is not whole yet.
  [[nodiscard]] virtual bool isToCome() const noexcept = 0;
  /// Once it is whole: the status for the fault in it, or 0 if there is no dump or it shows no fault.
  [[nodiscard]] virtual int faultCode() const noexcept = 0;
  /// Makes the other three speak of the dump after this one.
  virtual void moveOn() noexcept = 0;
  /// Tells the user that the GPU seems to have stopped for a dump which the driver has not begun.
  virtual void sayOverdue() noexcept = 0;

 protected:
  ~DumpSigns() = default;
};

/// Its functions return the code of a fault that has surfaced, or 0.
class Fence {
 public:
  Fence(const cu::Api& driver, DumpSigns& dump, const FenceTimings& timings = {}) noexcept;

  /// For after a wait in the current context has succeeded.
  int afterWait() noexcept;
  /// For one that covered all the work of a context. If that is known to be the current one, no kernel is left to block
  /// the event, and this never gives up. The wait's older version has no such argument, so it may hold anything.
  int afterDeviceWait(cu::CUcontext given) noexcept;
  /// For a stream, which may belong to another context.
  int afterStreamWait(cu::CUstream stream) noexcept;
  /// For an event, whose context the driver does not tell.
  int afterEventWait() noexcept;

  /// For a stream that the program has made in the current context.
  void afterStreamMade(cu::CUstream stream) noexcept;
  void beforeStreamDestroyed(cu::CUstream stream) noexcept;
  /// For when the program may get streams in other ways.
  void loseTrackOfStreams() noexcept { programStreams_.loseTrack(); }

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
  static constexpr Microseconds longAgo = INT64_MIN / 2;
  static constexpr unsigned long long noContext = ULLONG_MAX;

  struct Watch {
    void turnTo(unsigned long long id) noexcept;

    std::atomic<unsigned long long> contextId{noContext};  // never reused; a context takes its stream and event with it
    std::atomic<Microseconds> provenAt{longAgo};
    Mutex mutex;
    cu::CUstream stream = nullptr;
    cu::CUevent event = nullptr;
    Microseconds recordedAt = 0;  // 0 unless the event is on its way
    bool isStuck = false;
  };

  enum class Need { recentProof, recentAnswer, freshProof };  // only a completed event is an answer

  int fence(Need need) noexcept;
  int fence(Need need, cu::CUcontext context) noexcept;
  int prove(Watch& watch, Need need, Microseconds waitEnded) noexcept;
  int awaitAnswer(Watch& watch) noexcept;
  bool makeStream(Watch& watch) const noexcept;
  bool record(Watch& watch) const noexcept;
  bool completes(cu::CUevent event, Microseconds limit) const noexcept;
  int faultIn(Watch& watch) noexcept;
  int drainCurrent() noexcept;
  template <class Action>
  int inContext(cu::CUcontext context, Action action) noexcept;
  template <class Action>
  int inEachContext(Action action) noexcept;
  int awaitHeldFault() noexcept;
  void finishDump() noexcept;
  [[nodiscard]] bool isDumpOver() const noexcept;
  [[nodiscard]] bool hasSeveralDevices() const noexcept;
  [[nodiscard]] unsigned long long currentContextId() const noexcept;

  cu::Api driver_;
  DumpSigns& dump_;
  FenceTimings timings_;
  bool isNeeded_ = true;
  std::atomic<Microseconds> faultSeenAt_{0};
  std::atomic<bool> dumpWasAwaited_{false};  // since the last context ended
  std::atomic<Microseconds> heldSince_{0};   // from the end of a dump until the driver returns a fault, and otherwise 0
  std::atomic<int> dumpedFault_{0};          // what the last dump showed, since the last context ended
  std::atomic<bool> isNeverReturned_{false};  // the driver has not returned the dump's fault in time, so the fence does
  Mutex finishing_;
  ProgramStreams programStreams_;
  std::array<Watch, 64> watches_;
};

GPUCHECK_DETAIL_END
