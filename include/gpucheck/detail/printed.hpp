// The text that format.hpp and print.hpp give for each type.
#pragma once

#include <string>
#include <type_traits>

#include "../error.hpp"
#include "../status.hpp"

GPUCHECK_DETAIL_BEGIN

template <class T>
inline constexpr bool isPrinted =
    isStatus<T> || std::is_same_v<T, Cause> || std::is_same_v<T, Location> || std::is_same_v<T, Error>;

template <class T>
std::string printed(const T& value) {
  if constexpr (std::is_same_v<T, Error>) {
    return value.report();
  } else if constexpr (std::is_same_v<T, Location>) {
    return value.file() + (':' + std::to_string(value.line()));
  } else if constexpr (std::is_same_v<T, Cause>) {
    return name(value);
  } else {
    // The fixed name of an unknown status would lose its number.
    const int number = static_cast<int>(value);
    return infoOf(libraryOf<T>, number).code == number ? name(value)
                                                       : categoryOf(libraryOf<T>).message(valueOfFailure(number));
  }
}

GPUCHECK_DETAIL_END
