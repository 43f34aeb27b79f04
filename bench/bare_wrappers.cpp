// Wrappers that only see the status of the calls in trace_loops.cu: the least that any trace could cost.
#include <cstdint>
#include <cstdlib>

using Word = std::uintptr_t;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)
#define BARE(symbol, parameters, arguments)                                         \
  extern "C" int __real_##symbol parameters;                                        \
  extern "C" __attribute__((visibility("hidden"))) int __wrap_##symbol parameters { \
    if (__real_##symbol arguments != 0) std::abort();                               \
    return 0;                                                                       \
  }
#define SIX_WORDS Word a, Word b, Word c, Word d, Word e, Word f

#pragma weak __real___cudaLaunchKernel  // CUDA 12 launches through cudaLaunchKernel

BARE(cudaGetLastError, (), ())
BARE(cudaPeekAtLastError, (), ())
BARE(__cudaPushCallConfiguration, (SIX_WORDS), (a, b, c, d, e, f))
BARE(__cudaLaunchKernel, (SIX_WORDS, Word g, Word h), (a, b, c, d, e, f, g, h))
BARE(cudaMemcpyAsync, (Word a, Word b, Word c, Word d, Word e), (a, b, c, d, e))
BARE(cublasSgemm_v2, (SIX_WORDS, Word g, Word h, Word i, Word j, Word k, Word l, Word m, Word n),
     (a, b, c, d, e, f, g, h, i, j, k, l, m, n))
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)
