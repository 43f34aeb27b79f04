// What an Injection shares with the compiled library, which guards it with a lock.
#pragma once

#include <cstddef>
#include <string>

#include "failure.hpp"

namespace gpucheck::detail {

struct InjectionPlan {
  Failure failure;
  std::string function;  // empty for any
  std::size_t nth = 0;
  std::size_t seen = 0;
  InjectionPlan* older = nullptr;
};

GPUCHECK_DETAIL_API void install(InjectionPlan& plan) noexcept;
GPUCHECK_DETAIL_API void uninstall(InjectionPlan& plan) noexcept;
GPUCHECK_DETAIL_API std::size_t checksSeen(const InjectionPlan& plan) noexcept;

}  // namespace gpucheck::detail
