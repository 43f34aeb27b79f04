// Each scenario provokes a failure for real. test_scenarios.py gives every one a process of its own.
#pragma once

#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <cufft.h>

#include <string>
#include <vector>

#include "../capture.hpp"

// A named function, so that the reports read as a user's would.
#define GPU_CASE(name)              \
  static void name();               \
  TEST_CASE(#name) {                \
    const Capture capture;          \
    name();                         \
    CHECK(Capture::errors.empty()); \
  }                                 \
  static void name()

using gpucheck::Cause;
using Phrases = std::vector<std::string>;

/// Checks an error. If GPUCHECK_TEST_RECORD names a directory, also appends its evidence and its report there.
void expect(const gpucheck::Error& error, Cause cause, const Phrases& says, const Phrases& neverSays = {});

/// The same for the one report made since the last call.
inline void expect(Cause cause, const Phrases& says, const Phrases& neverSays = {}) {
  expect(Capture::take(), cause, says, neverSays);
}

/// Runs `action` in a forked child, which leaves through exit, and checks that its expectations held.
void inChild(void (*action)());

float* allocate(std::size_t count = 256);
/// Allocates until nothing is left, and clears the errors of that.
void fillGpu();
/// Creates a handle of each library that starts CUDA, and expects the same of each.
void expectFromEveryLibrary(Cause cause, const Phrases& says);
