// The driver's kernel modules, as far as the locator uses them. The stand-in driver links this, so a lookup of ioctl in
// the driver finds the one here. These variables set it up:
//
//   FAKE_MODULE       580; the release whose layout of requests it has. 0 refuses to make a queue of faults.
//   FAKE_NO_BARRIER   if set, it cannot keep a warp that has faulted from ending
#include "module.hpp"

#include <unistd.h>

#include <cstdarg>
#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace {

constexpr std::uint32_t invalidArgument = 0x1f;
constexpr std::uint32_t notSupported = 0x56;
constexpr std::uint32_t faultingSm = StandInModule::smCount - 3;

StandInModule state;
unsigned char* entries = nullptr;
std::atomic<std::uint32_t>* positions = nullptr;
std::uint64_t capacity = 0;
bool tellsOfFaults = false;

template <class T = std::uint32_t>
T& at(void* parameters, std::size_t offset) {
  return *reinterpret_cast<T*>(static_cast<char*>(parameters) + offset);
}

void makeQueue(void* request) {
  const char* setting = std::getenv("FAKE_MODULE");
  const long release = setting != nullptr ? std::strtol(setting, nullptr, 10) : 580;
  const bool hasVersion = release == 560 ? at(request, 48) == 1 : release != 550 || at(request, 52) == 1;
  const auto pageSize = static_cast<std::uintptr_t>(getpagesize());
  const bool isAligned = (at<std::uintptr_t>(request, 0) | at<std::uintptr_t>(request, 16)) % pageSize == 0;
  const bool isValid = release != 0 && hasVersion && isAligned;
  at(request, release == 560 ? 52 : 48) = isValid ? 0 : invalidArgument;
  entries = isValid ? at<unsigned char*>(request, 0) : nullptr;
  capacity = at<std::uint64_t>(request, 8);
  positions = at<std::atomic<std::uint32_t>*>(request, 16);
}

std::uint32_t control(void* request) {
  void* const parameters = at<void*>(request, 16);
  if (at(request, 8) == StandInModule::resume) return state.wasResumed = true, 0;
  if (at(request, 8) == 0x83de031f) return std::getenv("FAKE_NO_BARRIER") != nullptr ? notSupported : 0;
  if (at(request, 8) != 0x83de030c || at(request, 24) != 4824) return notSupported;
  const std::uint32_t first = at(parameters, 4820);
  const std::uint32_t count = at(parameters, 4);
  if (count > 100 || first + count > StandInModule::smCount) return invalidArgument;
  if (first == 0) ++state.timesAsked;
  if (faultingSm - first >= count) return 0;
  const std::size_t sm = 8 + 48 * std::size_t{faultingSm - first};
  const bool hasFaulted = at(request, 4) == state.faultedSession;
  if (hasFaulted || (at(request, 4) == state.pausedSession && state.pausedAnswers-- > 0)) at(parameters, sm) = 0x20;
  if (hasFaulted) at(parameters, sm + 4) = 0x0700000e;
  return 0;
}

void notePageFault(unsigned char processor) {
  if (!tellsOfFaults) return;
  const auto next = static_cast<std::uint32_t>((positions[3] + 1) % capacity);
  if (next == positions[1]) return;
  const unsigned char entry[64] = {6, 2, 2, processor, 1};
  std::memcpy(entries + sizeof entry * positions[3], entry, sizeof entry);
  positions[2] = positions[3] = next;
}

}  // namespace

extern "C" StandInModule* standInModule() {
  state.notePageFault = notePageFault;
  return &state;
}

extern "C" int ioctl(int /*descriptor*/, unsigned long kind, ...) {  // NOLINT(modernize-avoid-variadic-functions)
  va_list arguments;
  va_start(arguments, kind);
  void* const request = va_arg(arguments, void*);
  va_end(arguments);
  if (kind == 56) makeQueue(request);
  if (kind == 58) {
    tellsOfFaults = entries != nullptr && at<std::uint64_t>(request, 0) == 1U << 6U;
    at(request, 8) = entries != nullptr ? 0 : invalidArgument;
  }
  if (kind == 0xc020462a) at(request, 28) = control(request);
  return 0;
}
