// A debugging session that the driver has opened with its kernel module, for one context of this process.
// The layouts are those of NVIDIA's open kernel modules, 530 to 595.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "platform/optional/page_faults.hpp"

GPUCHECK_DETAIL_BEGIN

enum class SessionCommand : std::uint32_t {
  chooseExceptions = 0x83de0309,
  readSmErrors = 0x83de030c,
  suspend = 0x83de0317,
  resume = 0x83de0318,
  holdWarpsAtExit = 0x83de031f,
};

struct ControlRequest {
  static constexpr std::uint32_t kind = 0xc020462a;

  std::uint32_t client, handle;
  SessionCommand command;
  std::uint32_t flags;
  void* parameters;
  std::uint32_t size, status;
};

struct SmSigns {
  bool hasError = false;
  /// Warps wait for the driver, as they do after most faults. A device assert leaves no other sign.
  bool isPaused = false;

  [[nodiscard]] bool any() const noexcept { return hasError || isPaused; }
};

struct DebugSession {
  Ioctl ioctl;
  int descriptor;
  std::uint32_t client;
  std::uint32_t handle;
  std::uint32_t smCount;

  bool operator==(const DebugSession& other) const noexcept { return client == other.client && handle == other.handle; }

  void removeFrom(std::vector<DebugSession>& sessions) const noexcept {
    sessions.erase(std::remove(sessions.begin(), sessions.end(), *this), sessions.end());
  }

  [[nodiscard]] bool control(SessionCommand command, void* parameters, std::uint32_t size) const noexcept {
    ControlRequest request{client, handle, command, 0, parameters, size, 0};
    return ioctl(descriptor, ControlRequest::kind, &request) == 0 && request.status == 0;
  }

  /// Adds this context's signs to those given.
  [[nodiscard]] SmSigns signs(SmSigns found = {}) const noexcept {
    constexpr std::uint32_t capacity = 100;
    constexpr std::uint32_t paused = 0x20;
    struct State {
      std::uint32_t events;
      std::uint16_t error;
      std::array<std::uint16_t, 21> details;
    };
    struct States {
      std::uint32_t channel, count;
      std::array<State, capacity> states;
      std::array<std::uint32_t, 3> pageFault;
      std::uint32_t first;
    };
    static_assert(sizeof(States) == 4824);
    for (std::uint32_t first = 0; first < smCount; first += capacity) {
      States sms{0, std::min(capacity, smCount - first), {}, {}, first};
      if (!control(SessionCommand::readSmErrors, &sms, sizeof sms)) continue;
      for (const State& state : sms.states) {
        found.hasError |= state.error != 0;
        found.isPaused |= (state.events & paused) != 0;
      }
    }
    return found;
  }
};

GPUCHECK_DETAIL_END
