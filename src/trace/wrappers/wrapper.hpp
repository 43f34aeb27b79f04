// What each wrapper is made of. Hundreds of sources include this, so it includes nothing.
#pragma once

#include <gpucheck/detail/config.h>

GPUCHECK_DETAIL_BEGIN
namespace trace {

/// Any argument but the two structs below travels in one register or stack slot, whatever its type. So the wrappers
/// need no vendor's header, and only the signature says which of the bits count.
using Word = __UINTPTR_TYPE__;

struct Dim3 {
  unsigned x, y, z;
};
struct UniqueId {
  char bytes[128];
};

struct Signature;
struct Invocation;

using Before = void (*)(Invocation* call) noexcept;
using After = void (*)(Invocation* call, int status) noexcept;

/// The runtime of the wrapper's own module. Either may be null.
struct ModuleRuntime {
  int (*functionOf)(void** function, const void* hostStub);
  int (*version)(int* version);
};

/// One for each wrapper. The first call fills in its signature, and the two hooks that its kind of call needs.
struct Entry {
  Before before;  // may become null
  After after;
  const bool* needsSuccesses;  // or else `after` is only for failures
  const Signature* signature;
  const char* symbol;
  const ModuleRuntime* runtime;
  void* found;  // the real function, if the linker did not give it
};

inline constexpr bool always = true;

/// A call in progress. A struct's word is its address.
struct Invocation {
  Entry* entry;
  const Word* words;
  Word real;
  Word returnAddress;
  Word frame;
  // For the library:
  void* context;
  unsigned long long moment;  // when it began, in the order of work and waits
  unsigned long long ticks;   // and in that of makings and ends
};

extern "C" {
__attribute__((visibility("default"))) void gpucheckDetailTraceFirstCall(Invocation* call) noexcept;
/// Notes where a <<<>>> stands, and returns 0.
__attribute__((visibility("default"))) int gpucheckDetailTraceLaunchLine(Word line) noexcept;
__attribute__((visibility("default"))) void* gpucheckDetailTraceFindInDriver(Entry* entry) noexcept;
__attribute__((visibility("hidden"))) extern const ModuleRuntime gpucheckKeepTrace;
}

inline bool needsSuccesses(Entry& entry) {
  return __atomic_load_n(__atomic_load_n(&entry.needsSuccesses, __ATOMIC_RELAXED), __ATOMIC_RELAXED);
}

inline void callBefore(Entry& entry, Invocation& call) {
  if (const Before before = __atomic_load_n(&entry.before, __ATOMIC_ACQUIRE)) before(&call);
}

inline void callAfter(Entry& entry, Invocation& call, int status) {
  if (status != 0 || needsSuccesses(entry)) __atomic_load_n(&entry.after, __ATOMIC_ACQUIRE)(&call, status);
}

/// A weak reference does not keep the driver linked.
template <class Function>
Function* driverFunction(Function* linked, Entry& entry) {
  return linked != nullptr ? linked : reinterpret_cast<Function*>(gpucheckDetailTraceFindInDriver(&entry));
}

inline Word wordOf(const Word& word) { return word; }
inline Word wordOf(const Dim3& shape) { return reinterpret_cast<Word>(&shape); }
inline Word wordOf(const UniqueId& id) { return reinterpret_cast<Word>(&id); }

constexpr bool opensWith(const char* text, const char* prefix) {
  return *prefix == '\0' || (*text == *prefix && opensWith(text + 1, prefix + 1));
}

template <bool IsShape, bool IsId>
struct Passed {
  using Type = Word;
};
template <>
struct Passed<true, false> {
  using Type = Dim3;
};
template <>
struct Passed<false, true> {
  using Type = UniqueId;
};

}  // namespace trace
GPUCHECK_DETAIL_END

/// How the parameter with this declaration is passed.
#define PASSED(declaration) Passed<opensWith(declaration, "dim3 "), opensWith(declaration, "ncclUniqueId ")>::Type

// Each module has to reach its own wrappers, and through them its own runtime. GNU ld refuses a hidden one if a shared
// library on the link line calls the same function.
#define WRAPPER extern "C" __attribute__((visibility("protected")))

#define ENTRY_OF(symbol) \
  static Entry entry { gpucheckDetailTraceFirstCall, nullptr, &always, nullptr, symbol, &gpucheckKeepTrace, nullptr }

#define INVOCATION(real, words)                         \
  {&entry,                                              \
   words,                                               \
   reinterpret_cast<Word>(real),                        \
   reinterpret_cast<Word>(__builtin_return_address(0)), \
   reinterpret_cast<Word>(__builtin_frame_address(0)),  \
   nullptr,                                             \
   0,                                                   \
   0}
