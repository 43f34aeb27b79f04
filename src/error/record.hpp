// What an Error points to.
#pragma once

#include <atomic>
#include <string>

#include "error/old_strings.hpp"
#include "error/views.hpp"
#include "model/details.hpp"
#include "support/memory.hpp"

GPUCHECK_DETAIL_BEGIN

struct Record {
  struct Completed {
    Details details;
    std::string text;
  };

  explicit Record(Details&& content) noexcept : details(std::move(content)) {}
  Record(const Record&) = delete;
  Record& operator=(const Record&) = delete;
  ~Record() {
    delete views;
    delete completed;
  }

  const Details details;
  std::atomic<const Completed*> completed{nullptr};
  std::atomic<const Views*> views{nullptr};
  OldStringsSlot oldStrings;
  std::atomic<int> references{1};
  std::atomic<int> exceptions{0};      // live Exceptions that carry it
  std::atomic<int> uncaught{0};        // throws of it
  std::atomic<bool> delivered{false};  // to the handler, or folded
  std::atomic<bool> shown{false};      // on stderr by gpucheck's own doing, or folded
};

/// Also serves a moved-from Error.
Record& recordOf(const Error& error) noexcept;
inline const Details& detailsOf(const Error& error) noexcept { return recordOf(error).details; }

/// Makes the slow additions, once. Null if there are none, or no memory for them.
const Record::Completed* completionOf(const Error& error) noexcept;
/// With the slow additions, if memory allows.
const Details& completeDetailsOf(const Error& error) noexcept;

/// Falls back on a fixed reserve when the heap is exhausted.
Error makeError(Details&& details) noexcept;

GPUCHECK_DETAIL_END
