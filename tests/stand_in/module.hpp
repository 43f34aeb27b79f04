// How the stand-in driver and the tests steer the stand-in kernel modules.
#pragma once

#include <atomic>
#include <cstdint>

struct StandInModule {
  static constexpr std::uint32_t smCount = 132;

  static constexpr std::uint32_t opening = 0x83de0309;  // of a context's debugging session
  static constexpr std::uint32_t suspend = 0x83de0317;
  static constexpr std::uint32_t resume = 0x83de0318;

  struct Request {
    static constexpr std::uint32_t kind = 0xc020462a;

    std::uint32_t client = 1;
    std::uint32_t session = 0;
    std::uint32_t command = opening;
    std::uint32_t rest[5] = {};
  };

  std::atomic<bool> wasResumed{false};
  std::atomic<std::uint32_t> faultedSession{0};  // whose SMs have an error
  std::atomic<std::uint32_t> pausedSession{0};
  std::atomic<int> pausedAnswers{0};  // for how many more that pause lasts
  std::atomic<int> timesAsked{0};
  /// Processor 0 is the CPU.
  void (*notePageFault)(unsigned char processor) = nullptr;
};

extern "C" StandInModule* standInModule();
