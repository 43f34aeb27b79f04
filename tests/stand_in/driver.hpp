// How a test steers the stand-in driver from inside its process, and what it can count.
#pragma once

#include <atomic>
#include <cstddef>
#include <vector>

struct StandIn {
  std::atomic<int> eventsRecorded{0};
  std::atomic<int> compilations{0};
  std::atomic<bool> isCapturing{false};
  std::atomic<bool> faultsAtCaptureQuery{false};
  std::atomic<bool> kernelRuns{false};     // a wait for the context lasts until this is cleared, or for 20 s
  std::atomic<bool> isLocked{false};       // so does a question about a pointer or a stream
  std::atomic<void*> idleStream{nullptr};  // a stream that is done even while a kernel runs
  std::atomic<int> questions{0};           // that would break a capture
  std::atomic<bool> dumpHasBegun{false};
  std::atomic<bool> abortsAfterDump{true};
  std::atomic<bool> dumpIsLight{false};
  std::atomic<bool> isOnOtherContext{false};
  std::atomic<bool> primaryIsActive{false};
  std::atomic<unsigned long long> poolBytes{0};
  /// A runtime that has streams of its own answers for them. A capture of 0 is none.
  unsigned long long (*idOfStream)(void* stream) = nullptr;
  unsigned long long (*captureOfStream)(void* stream) = nullptr;
  /// Faults as a kernel does. With dumps on, waits go on succeeding while another thread writes FAKE_DUMP.
  void (*fault)() = nullptr;
  /// Faults as a kernel does without dumps.
  void (*killContext)() = nullptr;
  void (*reviveContext)() = nullptr;

  struct Kernel {  // what a kernel's handle points to
    const char* symbol;
    std::vector<std::size_t> parameterSizes;
  };
};

extern "C" StandIn* standIn();
