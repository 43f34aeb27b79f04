/* The library that a status's type belongs to, or 0, in C11 and C++11. */
#pragma once

#include "config.h"

#ifndef __cplusplus

/* _Generic may name only the enums that are declared where it stands. A vendor's include guard expands to nothing once
 * its header is in, which turns GPUCHECK_DETAIL_PRESENT into a call. */
#define GPUCHECK_DETAIL_PRESENT() ~, ~
#define GPUCHECK_DETAIL_THIRD(a, b, chosen, ...) chosen
#define GPUCHECK_DETAIL_CHOOSE(...) GPUCHECK_DETAIL_THIRD(__VA_ARGS__)
#define GPUCHECK_DETAIL_ASSOCIATION(id, Enum, vendorSuccess, guard, Type) \
  GPUCHECK_DETAIL_CHOOSE(GPUCHECK_DETAIL_PRESENT guard(), Type, char(*)[id], ~) : id,

/* NPP's enum has negative values, so it matches an int. This one matches an int and no other enum. */
enum GpucheckDetailSigned { GPUCHECK_DETAIL_NEGATIVE = -1 };

/* clang-format off */
#define GPUCHECK_DETAIL_LIBRARY_OF(ofPlainInt, ...)                                                       \
  _Generic((__VA_ARGS__),                                                                                 \
    enum GpucheckDetailSigned: ofPlainInt,                                                                \
    default: _Generic((__VA_ARGS__), GPUCHECK_DETAIL_LIBRARIES(GPUCHECK_DETAIL_ASSOCIATION) default: 0))
/* clang-format on */

#elif __cplusplus >= 201103L

extern "C++" {
GPUCHECK_DETAIL_BEGIN_PUBLIC

#define GPUCHECK_DETAIL_OVERLOADS(id, Enum, vendorSuccess, guard, Type)              \
  enum class Enum;                                                                   \
  namespace detail {                                                                 \
  constexpr int libraryOfType(const Enum*, int) { return id; }                       \
  template <class S>                                                                 \
  constexpr auto libraryOfType(const S*, int) -> decltype(S::vendorSuccess, int{}) { \
    return id;                                                                       \
  }                                                                                  \
  }
#pragma push_macro("cudaSuccess")
#undef cudaSuccess
GPUCHECK_DETAIL_LIBRARIES(GPUCHECK_DETAIL_OVERLOADS)
#pragma pop_macro("cudaSuccess")
#undef GPUCHECK_DETAIL_OVERLOADS

namespace detail {

template <class S>
constexpr int libraryOfType(const S* /*type*/, long ofPlainInt) {
  return __is_enum(S) ? 0 : static_cast<int>(ofPlainInt);
}

template <class S>
constexpr int libraryOfStatus(int ofPlainInt, const S& /*status*/) {
  return libraryOfType(static_cast<const S*>(nullptr), ofPlainInt);
}

}  // namespace detail
GPUCHECK_DETAIL_END_PUBLIC
}

#endif
