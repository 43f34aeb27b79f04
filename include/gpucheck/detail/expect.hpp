// The policy behind both kinds of expected.
#pragma once

#include <type_traits>
#include <utility>

#include "../error.hpp"

GPUCHECK_DETAIL_BEGIN

template <template <class, class> class ExpectedOf>
struct ExpectPolicy {
  static ExpectedOf<void, Error> onSuccess() noexcept { return {}; }
  template <class T>
  static ExpectedOf<std::decay_t<T>, Error> onSuccess(T&& value) {
    return std::forward<T>(value);
  }
  static auto onFailure(const Error& error) noexcept {
    return typename ExpectedOf<void, Error>::unexpected_type(error);
  }
};

GPUCHECK_DETAIL_END
