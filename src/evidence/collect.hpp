#pragma once

#include "model/evidence.hpp"

namespace gpucheck::detail {

/// Looks around without disturbing the program: no synchronisation, no new context, no change to a pending error.
Evidence collect(const Call& call);

}  // namespace gpucheck::detail
