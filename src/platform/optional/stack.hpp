// The host's stack, memory and cycle counter.
#pragma once

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include <cerrno>
#include <cstdint>
#include <utility>

#include "platform/clock.hpp"
#include "platform/posix/modules.hpp"

GPUCHECK_DETAIL_BEGIN

/// Orders the events of all threads, at a fraction of the cost of a clock.
inline std::uint64_t ticks() noexcept {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<std::uint64_t>(now.tv_sec) * 1'000'000'000U + static_cast<std::uint64_t>(now.tv_nsec);
#endif
}

/// Calls `visit(returnAddress, slot)` for each frame, from the innermost, while it returns true. `slot` is where the
/// frame before it keeps that address, if it follows the usual layout.
template <class Visit>
void walkStack(Visit visit) noexcept {
  struct Walk {
    Visit& visit;
    std::uintptr_t framePointer;
  } walk{visit, 0};
  const ModuleListUse use;  // before glibc 2.35, the unwinder goes through the list
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* state) {
        Walk& ongoing = *static_cast<Walk*>(state);
        const std::uintptr_t address = _Unwind_GetIP(frame);
#ifdef __x86_64__
        const std::uintptr_t slot = _Unwind_GetCFA(frame) - sizeof address;  // the call pushed it
#else
        const std::uintptr_t slot = std::exchange(ongoing.framePointer, _Unwind_GetGR(frame, 29)) + sizeof address;
#endif
        return address != 0 && ongoing.visit(address, slot) ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &walk);
}

/// Asks the operating system whether an address can be read, so that an invalid one does not crash the process.
class MemoryProbe {
 public:
  MemoryProbe() = default;
  MemoryProbe(const MemoryProbe&) = delete;
  MemoryProbe& operator=(const MemoryProbe&) = delete;
  ~MemoryProbe() {
    for (const int end : ends_)
      if (end >= 0) close(end);
  }

  enum class Answer { unknown, readable, unreadable };

  Answer operator()(std::uintptr_t address) noexcept {
    if (ends_[0] < 0 && pipe2(ends_, O_CLOEXEC | O_NONBLOCK) != 0) return Answer::unknown;
    // This uses syscall and not write, because the sanitizers would check write's buffer.
    if (syscall(SYS_write, ends_[1], address, 1) == 1) return Answer::readable;
    return errno == EFAULT ? Answer::unreadable : Answer::unknown;
  }

 private:
  int ends_[2] = {-1, -1};
};

GPUCHECK_DETAIL_END
