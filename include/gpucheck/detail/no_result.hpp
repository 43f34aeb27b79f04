// Takes a call whether or not it returns void, in every C++ from 11 on. A cast of void to void would draw
// -Wuseless-cast.
#pragma once

#include "config.h"

GPUCHECK_DETAIL_BEGIN

struct NoResult {};
struct Discard {};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Weffc++"
template <class T>
T operator,(T result, NoResult /*unused*/) {
  return result;
}
template <class T>
Discard operator,(const T& /*result*/, Discard discard) {
  return discard;
}
#pragma GCC diagnostic pop

GPUCHECK_DETAIL_END

/// The call's result, or a NoResult.
#define GPUCHECK_DETAIL_RESULT(...) ((__VA_ARGS__), ::gpucheck::detail::NoResult{})
#define GPUCHECK_DETAIL_DISCARD(...) static_cast<void>(((__VA_ARGS__), ::gpucheck::detail::Discard{}))
