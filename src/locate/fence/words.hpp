// How the guard passes a call on.
#pragma once

#include <gpucheck/detail/config.h>

#include <array>
#include <cstdint>

GPUCHECK_DETAIL_BEGIN

// The functions that are guarded take at most eleven arguments, all of which travel as words. One more is passed on, in
// case a later release adds it.
using Word = std::uintptr_t;
using Forwarded = int (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);
using Words = std::array<Word, 12>;

/// The function has another type.
__attribute__((no_sanitize("undefined"))) inline int passOn(Forwarded function, const Words& w) {
  return function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11]);
}

template <class Pointer>
Pointer wordAs(Word word) noexcept {
  return reinterpret_cast<Pointer>(word);  // NOLINT(performance-no-int-to-ptr)
}

GPUCHECK_DETAIL_END
