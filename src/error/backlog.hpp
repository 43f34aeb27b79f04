// Gets a report's text to a stderr whose reader may be slow.
#pragma once

#include <gpucheck/detail/config.h>

#include <string_view>

GPUCHECK_DETAIL_BEGIN

/// While one lives, its thread does not wait for a full, non-blocking stderr. What does not fit is written before a
/// later report, or at exit.
class Haste {
 public:
  Haste() noexcept;
  Haste(const Haste&) = delete;
  Haste& operator=(const Haste&) = delete;
  ~Haste();

  /// For a thread that will not return to where they were made.
  static void cancel() noexcept;
};

/// `isInJob` says that a launcher forwards the text, among that of other processes.
void writeReport(std::string_view text, bool isInJob) noexcept;

GPUCHECK_DETAIL_END
