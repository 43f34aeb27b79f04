#pragma once

#include <fmt/format.h>
#include <gpucheck/detail/config.h>

#include <cstdint>
#include <string>

GPUCHECK_DETAIL_BEGIN

inline constexpr std::uint64_t mebibyte = 1U << 20U;

/// Rounded, for amounts of GPU memory.
inline std::string sizeOf(std::uint64_t bytes) {
  if (bytes < 1024 * mebibyte) return fmt::format("{} MiB", bytes / mebibyte);
  return fmt::format("{:.1f} GiB", static_cast<double>(bytes) / (1024 * mebibyte));
}

GPUCHECK_DETAIL_END
