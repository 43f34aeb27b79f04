// State on the failure path must be usable before main, after it, and in a forked child. So it is all constant-
// initialised, never destroyed, and guarded by nothing that can be waited on for ever.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>

namespace gpucheck::detail {

/// Caches a slow search, such as one for a library. What is found is kept for good. A miss is believed only briefly,
/// since the program may load the library later.
template <class T>
class Found {
 public:
  /// `search` returns a std::optional<T>.
  template <class Search>
  const T* get(Search search) {
    if (const T* known = value_.load()) return known;
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    if (now.count() < nextTry_.load()) return nullptr;
    std::optional<T> found = search();
    if (!found) {
      nextTry_ = (now + std::chrono::milliseconds(100)).count();
      return nullptr;
    }
    auto fresh = std::make_unique<const T>(std::move(*found));
    const T* winner = nullptr;
    return value_.compare_exchange_strong(winner, fresh.get()) ? fresh.release() : winner;
  }

 private:
  std::atomic<const T*> value_{nullptr};
  std::atomic<std::chrono::steady_clock::rep> nextTry_{0};
};

}  // namespace gpucheck::detail
