// What an Injection shares with the compiled library, which guards it with a lock.
#pragma once

#include <cstddef>
#include <string_view>

#include "failure.hpp"

GPUCHECK_DETAIL_BEGIN

struct InjectionState {
  Failure failure;
  std::string_view function;  // empty for any
  std::size_t nth = 0;
  std::size_t seen = 0;
  InjectionState* older = nullptr;
};

GPUCHECK_DETAIL_API void install(InjectionState& plan) noexcept;
GPUCHECK_DETAIL_API void uninstall(InjectionState& plan) noexcept;
GPUCHECK_DETAIL_API std::size_t checksSeen(const InjectionState& plan) noexcept;

GPUCHECK_DETAIL_END
