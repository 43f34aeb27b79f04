// fmt formatters. A status or a cause prints as its name, a Location as file:line, and an Error as its report.
#pragma once

#include <fmt/format.h>

#include <type_traits>

#include "error.hpp"
#include "status.hpp"

template <class T>
struct fmt::formatter<T, char, std::enable_if_t<gpucheck::detail::isStatus<T> || std::is_same_v<T, gpucheck::Cause>>>
    : fmt::formatter<fmt::string_view> {
  auto format(T value, fmt::format_context& context) const {
    if constexpr (gpucheck::detail::isStatus<T>) {
      const std::error_code code = gpucheck::errorCode(value);
      // The fixed name of an unknown status would lose its number.
      if (gpucheck::detail::infoOf(gpucheck::detail::libraryOf<T>, code.value()).code != code.value())
        return fmt::formatter<fmt::string_view>::format(code.message(), context);
    }
    return fmt::formatter<fmt::string_view>::format(gpucheck::name(value), context);
  }
};

template <>
struct fmt::formatter<gpucheck::Location> : fmt::formatter<fmt::string_view> {
  auto format(const gpucheck::Location& where, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(where.file() + (':' + std::to_string(where.line())), context);
  }
};

template <>
struct fmt::formatter<gpucheck::Error> : fmt::formatter<fmt::string_view> {
  auto format(const gpucheck::Error& error, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(error.report(), context);
  }
};
