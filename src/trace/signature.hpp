// A traced function's row of functions.def, parsed.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "status/functions.hpp"
#include "trace/wrappers/wrapper.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {

inline constexpr std::size_t mostParameters = 24;

enum class Kind { narrow, narrowUnsigned, byte, letter, wide, size, pointer, handle, shape, unread };

struct Parameter {
  std::string_view type;
  std::string_view name;
  Kind kind = Kind::narrow;
  std::string_view noun{};  // of a handle, or of the one that a pointer receives

  /// The bits of a word that count.
  [[nodiscard]] std::int64_t numberIn(Word word) const noexcept;
  /// The handle that a call has written through this parameter.
  [[nodiscard]] Word handleAt(Word address) const noexcept;
};

/// How a launch is given its grid and block. The functions of one form have their parameters in the same order.
enum class LaunchForm { shapes, numbers, configuration };

struct Signature {
  Function function;
  std::vector<Parameter> parameters;
  bool hasPerThreadStream = false;  // 0 is the thread's own default stream

  LaunchForm launch = LaunchForm::shapes;

  // Indices of parameters, or -1.
  int product = -1;  // receives a handle
  int stream = -1;
  int size = -1;  // the first size
  int copyKind = -1;

  [[nodiscard]] bool does(std::uint32_t anyOf) const noexcept { return function.does(anyOf); }
  [[nodiscard]] int indexOf(std::string_view names) const noexcept;
};

/// Null unless the symbol is traced. It lives for good.
const Signature* signatureOf(std::string_view symbol);

Parameter parameterOf(std::string_view type, std::string_view name) noexcept;

/// "" if the type has no such enumerator.
std::string_view enumeratorName(std::string_view type, std::int64_t value) noexcept;
std::optional<std::int64_t> enumeratorValue(std::string_view name) noexcept;

/// What a word points to.
template <class T>
const T& at(Word address) noexcept {
  return *reinterpret_cast<const T*>(address);  // NOLINT(performance-no-int-to-ptr): arguments travel as words
}

/// The first argument, as a handle. cuFFT's are ints.
inline Word handleIn(const Invocation& call) noexcept {
  const Word word = call.words[0];
  return call.entry->signature->function.library == GPUCHECK_LIBRARY_CUFFT ? static_cast<Word>(static_cast<int>(word))
                                                                           : word;
}

inline void* pointerIn(Word word) noexcept {
  return reinterpret_cast<void*>(word);  // NOLINT(performance-no-int-to-ptr): arguments travel as words
}

}  // namespace trace
GPUCHECK_DETAIL_END
