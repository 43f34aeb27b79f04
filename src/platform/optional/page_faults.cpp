#include "platform/optional/page_faults.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <stdexcept>

#include "platform/optional/dump_files.hpp"
#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN

struct PageFaults::Queue {
  struct Entry {
    std::array<std::uint8_t, 3> kinds;
    std::uint8_t processor;  // 0 is the CPU
    std::array<std::uint8_t, 60> details;
  };
  struct Positions {
    std::atomic<std::uint32_t> reading, read, writing, written;
  };
  static constexpr std::uint32_t capacity = 64;
  static constexpr std::size_t largestPage = 65536;

  // The module wants each of these to start a page. It keeps counts of its own after the positions.
  std::array<Entry, largestPage / sizeof(Entry)> entries;
  Positions positions;
};

PageFaults::PageFaults(Ioctl ioctl) : PageFaults() {
  // It is shared, or a fork would leave this process with a copy that the module does not write to.
  void* const memory = mmap(nullptr, sizeof(Queue), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  queue_ = static_cast<Queue*>(memory);

  std::string reason = "this driver has no nvidia-uvm module";
  for (const OpenFile& device : openFiles()) {
    if (!endsWith(device.path, "/nvidia-uvm")) continue;
    const std::string tools = device.path + "-tools";
    if (descriptor_ < 0) descriptor_ = open(tools.c_str(), O_RDWR | O_CLOEXEC);
    const char* problem = descriptor_ < 0 ? std::strerror(errno) : "it does not tell of faults";
    if (descriptor_ >= 0 && subscribe(ioctl, device.descriptor)) return;
    reason = std::string(tools).append(": ").append(problem);
  }
  throw std::runtime_error(reason + "; without that, a wait could succeed after a fault");
}

PageFaults::~PageFaults() {
  if (descriptor_ >= 0) close(descriptor_);
  if (queue_ != nullptr) munmap(queue_, sizeof(Queue));
}

/// The driver has several descriptors of its module, and only that of its address space is accepted.
bool PageFaults::subscribe(Ioctl ioctl, int addressSpace) const noexcept {
  constexpr unsigned long makeQueue = 56;
  constexpr unsigned long enableEvents = 58;
  struct {
    void* entries;
    std::uint64_t capacity;
    void* positions;
    std::array<std::uint32_t, 5> forCounters;
    int addressSpace;
    // 550 to 560 take the entries' version in one of the first two, and give a status in the other.
    std::array<std::uint32_t, 4> version;
  } queue{queue_->entries.data(), Queue::capacity, &queue_->positions, {}, addressSpace, {1, 1, 0, 0}};
  struct {
    std::uint64_t kinds = 1U << 6U;  // fatal faults
    std::uint32_t status = 0;
  } events;
  return ioctl(descriptor_, makeQueue, &queue) == 0 && ioctl(descriptor_, enableEvents, &events) == 0 &&
         events.status == 0;
}

bool PageFaults::any() const noexcept {
  const std::uint32_t start = queue_->positions.read;  // first, or another thread's forget could put it past the end
  for (std::uint32_t i = start, end = queue_->positions.written; i != end; i = (i + 1) % Queue::capacity)
    if (queue_->entries[i].processor != 0) return true;
  return false;
}

void PageFaults::forget() noexcept { queue_->positions.read = queue_->positions.written.load(); }

GPUCHECK_DETAIL_END
