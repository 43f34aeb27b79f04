// A report's parts in the types of the public interface, which hold no std::string.
#pragma once

#include <gpucheck/error.hpp>
#include <optional>
#include <string_view>
#include <vector>

#include "model/details.hpp"

GPUCHECK_DETAIL_BEGIN

/// Points into `details`, and into itself.
struct Views {
  Views() = default;
  explicit Views(const Details& details);
  Views(const Views&) = delete;
  Views& operator=(const Views&) = delete;

  std::vector<std::string_view> seen, work, faultArguments;
  std::vector<Error::Argument> arguments, callArguments;
  std::vector<Location> callers, faultFrames;
  std::optional<Error::Call> call;
  std::optional<Error::Device> device;
  std::optional<Error::Fault> fault;
};

GPUCHECK_DETAIL_END
