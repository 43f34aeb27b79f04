// Results that come apart from the status: the call succeeds, and the mathematics fails.
#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "diagnosis/diagnosis.hpp"
#include "support/text.hpp"

namespace gpucheck::detail {

Diagnosis diagnoseSolverInfo(long long info, std::string_view routine) {
  const auto isOneOf = [routine](std::initializer_list<std::string_view> names) {
    return std::any_of(names.begin(), names.end(), [routine](auto name) { return contains(routine, name); });
  };
  Diagnosis diagnosis{Cause::numerical, "", {fmt::format("info = {}", info)}};
  if (info < 0) {
    diagnosis.summary =
        fmt::format("argument {}, not counting the handle, is not valid", 0 - static_cast<unsigned long long>(info));
  } else if (isOneOf({"potrf"})) {
    diagnosis.summary = fmt::format("the leading minor of order {} is not positive definite", info);
  } else if (isOneOf({"getrf", "sytrf", "potri", "trtri", "sytri"}) || endsWith(routine, "gesv")) {
    diagnosis.summary = fmt::format("the matrix is singular: the pivot in row {}, counted from 1, is zero", info);
  } else if (isOneOf({"syev", "heev", "gesvd"})) {
    diagnosis.summary = "the iteration did not converge";
  } else {
    diagnosis.summary = fmt::format("the computation broke down at minor, row or step {}", info);
  }
  return diagnosis;
}

Diagnosis diagnoseZeroPivot(long long position) {
  return {Cause::numerical,
          fmt::format("the pivot in row {} is zero or missing, in the matrix's own index base", position)};
}

}  // namespace gpucheck::detail
