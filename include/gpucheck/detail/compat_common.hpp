// What compat.h's names share in every C++ from 11 on.
#pragma once

#include "runtime.h"

// NOLINTBEGIN(modernize-concat-nested-namespaces): C++11 reads this too
namespace gpucheck {
namespace detail {

/// `(call, NoResult{})` is the call's result, or a NoResult if a host-only stand-in returns void.
struct NoResult {};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Weffc++"
template <class T>
T operator,(T result, NoResult /*unused*/) {
  return result;
}
#pragma GCC diagnostic pop

namespace fallback {
/// Loses to any other declaration: a host-only build may or may not have a stand-in for this.
template <class... Nothing>
GPUCHECK_DETAIL_INLINE int(cudaGetLastError)(Nothing... /*unused*/) noexcept {
  return gpucheckDetailTakePending();
}
}  // namespace fallback

}  // namespace detail
}  // namespace gpucheck
// NOLINTEND(modernize-concat-nested-namespaces)

#define GPUCHECK_DETAIL_RESULT(...) ((__VA_ARGS__), ::gpucheck::detail::NoResult{})
#define GPUCHECK_DETAIL_PENDING()                 \
  [] {                                            \
    using namespace ::gpucheck::detail::fallback; \
    return cudaGetLastError();                    \
  }()
