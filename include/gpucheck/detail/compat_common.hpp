// What compat.h's names share in every C++ from 11 on.
#pragma once

#include "no_result.hpp"
#include "runtime.h"

// NOLINTBEGIN(modernize-concat-nested-namespaces): C++11 reads this too
GPUCHECK_DETAIL_BEGIN

namespace fallback {
/// Loses to any other declaration: a host-only build may or may not have a stand-in for this.
template <class... Nothing>
GPUCHECK_DETAIL_INLINE int(cudaGetLastError)(Nothing... /*unused*/) noexcept {
  return gpucheckDetailTakePending();
}
}  // namespace fallback

GPUCHECK_DETAIL_END
// NOLINTEND(modernize-concat-nested-namespaces)

#define GPUCHECK_DETAIL_PENDING()                 \
  [] {                                            \
    using namespace ::gpucheck::detail::fallback; \
    return cudaGetLastError();                    \
  }()
