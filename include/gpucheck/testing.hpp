// Makes checks fail on demand, so that error handling can be tested without a GPU.
#pragma once

#ifndef GPUCHECK_TESTING
#error "gpucheck: compile the whole test binary with -DGPUCHECK_TESTING to inject failures."
#endif

#include <cstddef>
#include <string>
#include <utility>

#include "detail/injection.hpp"
#include "gpucheck.hpp"

GPUCHECK_DETAIL_BEGIN_PUBLIC
namespace testing {

/// While it lives, it counts the checks of every thread and fails one of them. A newer one suspends an older one.
class Injection {
 public:
  /// Fails the nth check, counted from 1. With 0 it only counts.
  template <class S, detail::IfStatus<S> = 0>
  Injection(std::size_t nth, S status) : Injection(std::string(), status, nth) {}

  /// Fails the nth check of a call to `function`, such as "cudaMalloc", and counts only those.
  template <class S, detail::IfStatus<S> = 0>
  Injection(std::string function, S status, std::size_t nth = 1)
      : function_(std::move(function)),
        plan_{{&detail::libraryOf<S>, static_cast<int>(status), detail::Origin::injected}, function_, nth} {
    detail::install(plan_);
  }

  Injection(const Injection&) = delete;
  Injection& operator=(const Injection&) = delete;
  ~Injection() { detail::uninstall(plan_); }

  [[nodiscard]] std::size_t checks() const noexcept { return detail::checksSeen(plan_); }
  [[nodiscard]] bool fired() const noexcept { return plan_.nth != 0 && checks() >= plan_.nth; }

 private:
  std::string function_;
  detail::InjectionState plan_;
};

}  // namespace testing
GPUCHECK_DETAIL_END_PUBLIC
