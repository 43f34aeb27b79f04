// A status means different things from different calls. Where the status's own sentence would mislead, a row here
// stands in for it.
#pragma once

#include <gpucheck/error.hpp>
#include <string_view>

GPUCHECK_DETAIL_BEGIN

struct Meaning {
  std::string_view functions;  // their names in functions.def, separated by spaces
  int status;
  Cause cause;
  const char* description;
  const char* advice = "";
};

/// Null if the status means what it always does.
const Meaning* meaningOf(std::string_view function, int status) noexcept;

GPUCHECK_DETAIL_END
