// The fatal page faults of this process's kernels, from the event queue that the nvidia-uvm module keeps for tools.
//
// The module notes such a fault before it lets the kernel go on, so the entry is there by the time that any wait for
// the kernel succeeds. The layouts are those of NVIDIA's open kernel modules, 530 to 595.
#pragma once

#include <gpucheck/detail/config.h>

GPUCHECK_DETAIL_BEGIN

using Ioctl = int (*)(int descriptor, unsigned long request, ...);

class PageFaults {
 public:
  /// For after cuInit. Throws std::runtime_error with the reason.
  explicit PageFaults(Ioctl ioctl);
  PageFaults(const PageFaults&) = delete;
  PageFaults& operator=(const PageFaults&) = delete;
  ~PageFaults();

  /// It only reads memory, so a signal handler may call it.
  [[nodiscard]] bool any() const noexcept;
  void forget() noexcept;

 private:
  struct Queue;

  PageFaults() noexcept = default;
  [[nodiscard]] bool subscribe(Ioctl ioctl, int addressSpace) const noexcept;

  Queue* queue_ = nullptr;
  int descriptor_ = -1;
};

GPUCHECK_DETAIL_END
