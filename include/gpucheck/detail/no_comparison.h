/* In C a comparison is an int, and only a compiler's warning tells it from a status. This makes an error of that. */
#pragma once

/* gcc keeps quiet about a system header, which is what CMake makes of a package's. The line marker ends that, and the
 * pragma keeps -Wpedantic from objecting to the marker. */
#pragma GCC system_header
/* clang-format off */
# 9 __FILE__

/* It refuses a pointer and a floating-point number too. */
#define GPUCHECK_DETAIL_PASS_THE_CALL_ITSELF_AND_NO_COMPARISON(call)                          \
  __extension__({                                                                             \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wbool-operation\"")       \
    if (0) (void)~(call); /* gpucheck: this is not a status. Pass the call itself. */         \
    _Pragma("GCC diagnostic pop") (void)0;                                                    \
  })
/* clang-format on */
