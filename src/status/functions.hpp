// What gpucheck knows of the vendors' functions. A name that is not in functions.def means nothing.
#pragma once

#include <gpucheck/detail/config.h>

#include <cstdint>
#include <string_view>

GPUCHECK_DETAIL_BEGIN

/// The words that a row of functions.def may hold.
namespace trait {
enum : std::uint32_t {
  none = 0,
  waits = 1U << 0U,            // a success may mean that work on the GPU has finished
  waitsForDevice = 1U << 1U,   // all of it
  launches = 1U << 2U,         // a kernel of the caller's
  creates = 1U << 3U,          // a library's handle, plan or communicator, and so starts CUDA and allocates
  allocatesHost = 1U << 4U,    // or pins it
  allocatesDevice = 1U << 5U,  // or managed memory
  destroysContext = 1U << 6U,  // or may
  readsLastError = 1U << 7U,   // so its status is some earlier call's
  endsGroup = 1U << 8U,        // so it fails for the calls in the group, and with their words
  loadsCode = 1U << 9U,
  waitsForStream = 1U << 10U,  // its first argument
  waitsForEvent = 1U << 11U,   // its first argument

  // Only the trace reads these.
  frees = 1U << 12U,      // its first argument
  makes = 1U << 13U,      // the handle that it writes
  describes = 1U << 14U,  // the handle that it is given, as its making would
  destroys = 1U << 15U,   // its first argument
  queues = 1U << 16U,     // kernels of the library's own, which use its pointers
  bindsStream = 1U << 17U,
  setsPointerMode = 1U << 18U,
  setsLogger = 1U << 19U,
  recordsEvent = 1U << 20U,
  beginsCapture = 1U << 21U,
  endsCapture = 1U << 22U,
  instantiates = 1U << 23U,  // or updates an executable graph from a graph
  launchesGraph = 1U << 24U,
  configuresLaunch = 1U << 25U,  // the first half of <<<>>>
  unloadsCode = 1U << 26U,
  repoints = 1U << 27U,  // the descriptor that it is given
};
}  // namespace trait

/// False, and without traits, if the function is not known.
struct Function {
  std::string_view name;
  int library = 0;
  std::uint32_t traits = trait::none;

  explicit operator bool() const noexcept { return library != 0; }
  [[nodiscard]] bool does(std::uint32_t anyOf) const noexcept { return (traits & anyOf) != 0; }
};

/// Takes the documented name, or the symbol that it stands for, such as cuMemcpyHtoD_v2_ptds.
GPUCHECK_DETAIL_API Function functionNamed(std::string_view name) noexcept;

/// The name of the one function that a check's text calls, past `x =`, parentheses, `::` and gpucheck's own forms. ""
/// if the text is anything else, such as a variable, a member call or a choice between two calls.
GPUCHECK_DETAIL_API std::string_view calleeIn(std::string_view text) noexcept;

GPUCHECK_DETAIL_END
