// The return action in C++. EXIT_FAILURE is a failure only to the caller of a function that returns an integer: as a
// bool it is true. From any other function, the action reports and exits.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <type_traits>

#include "config.h"

// C++11 reads this too.
// NOLINTBEGIN(modernize-*, readability-avoid-nested-conditional-operator)
GPUCHECK_DETAIL_BEGIN

/// Learns the function's result type by being converted to it. `Failed` has warn(), warnBlindly() and exit().
template <class Failed>
class Returned {
 public:
  Returned(const Failed& failed) noexcept : failed_(failed) {}
  Returned(const Returned&) = delete;  // so std::any cannot hold one
  Returned& operator=(const Returned&) = delete;

  // So that std::optional<int> does not build itself from the int: its constructor asks for an explicit conversion.
  template <class T>
  explicit operator T() && = delete;

  template <class T>
  operator T() const&& {
    return as<T>(std::integral_constant<bool, std::is_integral<T>::value && !std::is_same<T, bool>::value>());
  }

 private:
  template <class T>
  T as(std::true_type /*isInteger*/) const {
    failed_.warn();
    return EXIT_FAILURE;
  }
  template <class T>
  [[noreturn]] T as(std::false_type /*isInteger*/) const {
    failed_.exit();
  }

  const Failed& failed_;
};

/// Apart from Returned, since g++ warns of having two conversions to choose from.
struct AnyReference {
  template <class T>
  operator T&() const {
    __builtin_unreachable();
  }
};

// Where a conversion cannot tell, the function's signature does: a deduced result type would become Returned itself,
// and void takes no value.
enum class Returns { declaredType, deducedType, reference, nothing, asConstructor };

constexpr bool begins(const char* text, const char* start) {
  return *start == '\0' || (*text == *start && begins(text + 1, start + 1));
}

/// By halves, since a signature can be longer than the compiler's limit on recursion.
constexpr bool beginsWithin(const char* text, std::size_t count, const char* part) {
  return count <= 1 ? begins(text, part)
                    : beginsWithin(text, count / 2, part) || beginsWithin(text + count / 2, count - count / 2, part);
}

/// Whether the first parenthesis follows "::name", with no result type before that.
constexpr bool lacksResultType(const char* text, const char* name, int depth, int left, bool afterName) {
  return left == 0 || *text == '\0' || (depth == 0 && *text == ' ') ? false
         : depth == 0 && *text == '('
             ? afterName
             : lacksResultType(text + 1, name, depth + (*text == '<' ? 1 : 0) - (*text == '>' ? 1 : 0), left - 1,
                               *text == ':' ? begins(text + 1, name) : afterName);
}

constexpr bool returnsReference(const char* text, int depth, int left) {
  return left != 0 && *text != '\0' && !(depth == 0 && *text == '(') && !begins(text, "operator") &&
         ((depth == 0 && *text == '&') ||
          returnsReference(text + 1, depth + (*text == '<' ? 1 : 0) - (*text == '>' ? 1 : 0), left - 1));
}

constexpr Returns returnsOf(const char* signature, const char* name) {
  return begins(signature, "static ")      ? returnsOf(signature + sizeof "static", name)
         : begins(signature, "virtual ")   ? returnsOf(signature + sizeof "virtual", name)
         : begins(signature, "constexpr ") ? returnsOf(signature + sizeof "constexpr", name)
         : begins(signature, "const ")     ? returnsOf(signature + sizeof "const", name)
         : begins(signature, "auto ") || begins(signature, "auto&") || begins(signature, "decltype(auto)")
             ? Returns::deducedType
         : begins(signature, "void ") && !begins(signature, "void *") && !begins(signature, "void (*")
             ? Returns::nothing
         : begins(signature, "(anonymous namespace)")      ? returnsOf(signature + sizeof "(anonymous namespace", name)
         : lacksResultType(signature, name, 0, 200, false) ? Returns::asConstructor
         : returnsReference(signature, 0, 200)             ? Returns::reference
                                                           : Returns::declaredType;
}

template <std::size_t Size>
constexpr Returns returnsIn(const char (&signature)[Size], const char* name) {
  return begins(name, "operator()") && beginsWithin(signature, Size, "lambda") ? Returns::deducedType
                                                                               : returnsOf(signature, name);
}

template <Returns Kind>
struct Leave {
  static_assert(Kind != Returns::asConstructor,
                "gpucheck: this check returns on failure, which a constructor or destructor cannot report. Use "
                "CUDA_CHECK or GPUCHECK_WARN here, or choose another action, as with "
                "-DGPUCHECK_ACTION_FOR_CHECK_CUDA=exit.");
  template <class Failed>
  static Returned<Failed> with(const Failed& failed) noexcept {
    return {failed};
  }
};

template <>
struct Leave<Returns::deducedType> {
  template <class Failed>
  static int with(const Failed& failed) noexcept {
    failed.warnBlindly();
    return EXIT_FAILURE;
  }
};

template <>
struct Leave<Returns::reference> {
  template <class Failed>
  [[noreturn]] static AnyReference with(const Failed& failed) noexcept {
    failed.exit();
  }
};

template <>
struct Leave<Returns::nothing> {
  template <class Failed>
  [[noreturn]] static void with(const Failed& failed) noexcept {
    failed.exit();
  }
};

GPUCHECK_DETAIL_END
// NOLINTEND(modernize-*, readability-avoid-nested-conditional-operator)

#define GPUCHECK_DETAIL_RETURN_IF_FAILED(outcome, ...)                                                               \
  {                                                                                                                  \
    const auto outcome = __VA_ARGS__;                                                                                \
    if (outcome.failed())                                                                                            \
      return ::gpucheck::detail::Leave<::gpucheck::detail::returnsIn(__PRETTY_FUNCTION__, __func__)>::with(outcome); \
  }
