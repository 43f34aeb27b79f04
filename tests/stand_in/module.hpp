// How the stand-in driver and the tests steer the stand-in kernel modules.
#pragma once

#include <atomic>
#include <cstdint>

struct StandInModule {
  static constexpr std::uint32_t smCount = 132;

  /// The request with which the driver begins a context's debugging session.
  struct Opening {
    static constexpr std::uint32_t kind = 0xc020462a;

    std::uint32_t client = 1;
    std::uint32_t session = 0;
    std::uint32_t command = 0x83de0309;
    std::uint32_t rest[5] = {};
  };

  std::atomic<std::uint32_t> faultedSession{0};  // whose SMs have an error
  std::atomic<std::uint32_t> pausedSession{0};
  std::atomic<int> pausedAnswers{0};  // for how many more that pause lasts
  std::atomic<int> timesAsked{0};
  /// Processor 0 is the CPU.
  void (*notePageFault)(unsigned char processor) = nullptr;
};

extern "C" StandInModule* standInModule();
