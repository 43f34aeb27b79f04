#pragma once

#include <gpucheck/error.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/evidence.hpp"

namespace gpucheck::detail {

struct Diagnosis {
  Cause cause = Cause::unknown;
  std::string summary{};
  std::vector<std::string> seen{};  // only what was observed
  std::string advice{};
};

/// A pure function: the same call and evidence always give the same answer.
Diagnosis diagnose(const Call& call, const Evidence& evidence);

Diagnosis diagnoseSolverInfo(long long info, std::string_view routine);
Diagnosis diagnoseZeroPivot(long long position);

}  // namespace gpucheck::detail
