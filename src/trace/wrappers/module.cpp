// The part of the archive that every traced module gets: the packages ask for gpucheckKeepTrace by name.
#include "trace/wrappers/wrapper.hpp"

using namespace gpucheck::detail::trace;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names
extern "C" {
__attribute__((weak)) int cudaGetFuncBySymbol(void** function, const void* hostStub);
__attribute__((weak)) int cudaRuntimeGetVersion(int* version);
const ModuleRuntime gpucheck::detail::trace::gpucheckKeepTrace{cudaGetFuncBySymbol, cudaRuntimeGetVersion};

// gpucheck's headers refer to these two weakly, which pulls nothing out of an archive, and there may be no runtime.
#define WRAP_WEAKLY(symbol)                                            \
  __attribute__((weak)) int __real_##symbol();                         \
  WRAPPER int __wrap_##symbol() {                                      \
    static Entry entry{#symbol, &gpucheckKeepTrace, nullptr, nullptr}; \
    if (__real_##symbol == nullptr) return 0;                          \
    TRACE(__real_##symbol, (), 0);                                     \
  }
WRAP_WEAKLY(cudaGetLastError)
WRAP_WEAKLY(cudaPeekAtLastError)
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
