// The trace's part of a report.
#pragma once

#include "model/details.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {

/// Settles the cause now, since the exception's type follows it, and leaves all that needs names for when the report
/// is read.
void explain(Details& details);

}  // namespace trace
GPUCHECK_DETAIL_END
