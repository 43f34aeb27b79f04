#pragma once

#include <gpucheck/error.hpp>
#include <string>
#include <vector>

GPUCHECK_DETAIL_BEGIN

struct Diagnosis {
  Cause cause = Cause::unknown;
  std::string summary{};
  std::vector<std::string> seen{};  // only what was observed
  std::string advice{};             // a line for each piece

  bool repeatsStatus = false;         // the summary says no more than the status, so text leaves it out
  bool blamesKernel = false;          // the context is dead, and of a kernel's doing
  bool gpuIsShort = false;            // of memory, so it matters who holds it
  const char* description = nullptr;  // what the status means from this call, if not what it usually does

  void advise(const std::string& line) {
    if (!line.empty()) advice += (advice.empty() ? "" : "\n") + line;
  }

  /// What to change comes before how to go on.
  void adviseFirst(const std::string& line) {
    if (!line.empty()) advice.insert(0, advice.empty() ? line : line + "\n");
  }
};

GPUCHECK_DETAIL_END
