// The work that traced code has queued on the GPU, and how much of it has been seen to finish.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "common/names.hpp"
#include "trace/record/containers.hpp"
#include "trace/record/kernels.hpp"
#include "trace/record/places.hpp"
#include "trace/record/streams.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {

/// Orders work and waits across threads. Work gets odd times and waits get even ones, so a run of calls of one kind
/// only reads the clock, and never writes it.
class WorkClock {
 public:
  std::uint64_t ofWork() noexcept { return next(1); }
  std::uint64_t ofWait() noexcept { return next(0); }

 private:
  std::uint64_t next(unsigned parity) noexcept {
    std::uint64_t now = now_.load(std::memory_order_acquire);
    while (rarely(now % 2 != parity))
      if (now_.compare_exchange_weak(now, now + 1, std::memory_order_acq_rel)) return now + 1;
    return now;
  }

  alignas(64) std::atomic<std::uint64_t> now_{2};
};

inline WorkClock workClock;

/// What the call returned, the least suspect first.
enum class Outcome : std::uint8_t {
  failed,           // it may only have noticed the fault, but a library may also wait for its own kernels
  perhapsCaptured,  // it succeeded during a capture, and a fault came before the driver could tell where it went
  queued,
  metFault,     // while launches block
  causedFault,  // the same, and the driver's log shows that the context was sound until then
};

/// A launch, a library call, a graph's launch, or something else that holds a stream up.
struct alignas(64) Work {
  const Signature* signature = nullptr;
  const Kernel* kernel = nullptr;  // for a launch
  Place place;
  std::uint64_t time = 0;
  void* context = nullptr;
  Word queue = 0;  // stands for its stream; 0 if that is not known
  Index3 grid{};
  Index3 block{};
  std::int8_t pointerMode = -1;
  Outcome outcome = Outcome::queued;
  std::uint16_t size = 0;
  /// A kernel's arguments end to end, as far as they fit, or a call's words.
  alignas(Word) std::array<char, std::max(argumentRoom, mostWords * sizeof(Word))> bytes;
};

/// One thread's log of queued work. Only that thread writes to it.
class WorkLog {
 public:
  /// The next entry, which no reader takes until it is added.
  Work& draft() noexcept { return recent_[count_.load(std::memory_order_relaxed) % slots]; }

  void addDraft() noexcept {
    const std::size_t count = count_.load(std::memory_order_relaxed) + 1;
    if (rarely(count % batch == 0)) {
      dropBatch(count);
    } else {
      count_.store(count, std::memory_order_release);
    }
  }

  /// All that was queued there before `time` has finished.
  void finishQueue(Word queue, std::uint64_t time) noexcept;
  void finishContext(void* context, std::uint64_t time) noexcept;
  void finishBlockingQueues(void* context, std::uint64_t time) noexcept;

  struct Unfinished {
    std::vector<Work> items;  // newest first
    bool isIncomplete = false;
  };

  /// What no thread has seen finish. A null context stands for all.
  static Unfinished unfinishedIn(const std::vector<const WorkLog*>& logs, void* context);

 private:
  struct Mark {
    Word queue = 0;
    std::uint64_t time = 0;
    void* context = nullptr;
  };
  static constexpr unsigned markBits = 6;
  using Marks = std::array<Mark, 1U << markBits>;

  /// A slot holds the latest wait that maps to it. Losing one only makes more work seem unfinished.
  struct Waits {
    static constexpr unsigned contextBits = 2;
    /// The waits for whole contexts have slots of their own, so that those for streams do not push them out.
    std::array<Mark, (1U << markBits) + (2U << contextBits)> marks{};

    static std::size_t slotOf(Word queue) noexcept;
    [[nodiscard]] bool cover(const Mark& work) const noexcept;
  };

  /// The oldest entries are dropped in batches, so that adding an entry usually only increments a count.
  static constexpr std::size_t slots = 256;
  static constexpr std::size_t batch = 32;
  static constexpr std::size_t droppedAt(std::size_t count) noexcept {
    return std::max(count / batch * batch + batch, slots) - slots;
  }

  void dropBatch(std::size_t newCount) noexcept;
  /// Appends the entries, newest first. Returns false if some could not be read.
  bool copyRecent(std::vector<Work>& items) const;

  SequenceLock lock_;
  std::atomic<std::size_t> count_{0};
  Waits waits_;
  Marks lost_{};  // the latest unfinished entry of each queue that has been dropped
  std::array<Work, slots> recent_;
};

}  // namespace trace
GPUCHECK_DETAIL_END
