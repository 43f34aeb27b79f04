// The dynamic loader's list of modules. Reading it is quick, whereas dlopen searches the disk for a library that is not
// loaded.
#pragma once

#include <gpucheck/detail/config.h>
#include <link.h>
#include <pthread.h>

#include <atomic>
#include <cstring>

#include "platform/clock.hpp"

GPUCHECK_DETAIL_BEGIN

/// Keeps forks out of a scope that locks the list. glibc would leave it locked in the child, whose next dlopen would
/// hang. Neither side waits for the other for long.
class ModuleListUse {
 public:
  ModuleListUse() noexcept {
    const auto enters = [] {
      ++users;
      return forks == 0 || pthread_equal(forker, pthread_self()) != 0 || (--users, false);
    };
    if (!waitUntil(enters, limit, 100)) ++users;
  }
  ModuleListUse(const ModuleListUse&) = delete;
  ModuleListUse& operator=(const ModuleListUse&) = delete;
  ~ModuleListUse() { --users; }

 private:
  static void beforeFork() noexcept {
    forker = pthread_self();
    ++forks;
    waitUntil([] { return users <= 0; }, limit, 100);
  }

  static constexpr Microseconds limit = 2 * oneSecond;
  static inline std::atomic<int> users{0};
  static inline std::atomic<int> forks{0};
  static inline std::atomic<pthread_t> forker{};  // its other fork handlers may come here
  static inline const int registration = pthread_atfork(beforeFork, [] { --forks; }, [] { users = forks = 0; });
};

/// Calls `visit` for each module until it returns true. The list is locked meanwhile, so `visit` must not call the
/// loader.
template <class Visit>
int forEachModule(Visit visit) noexcept {
  const ModuleListUse use;
  return dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* state) { return int{(*static_cast<Visit*>(state))(*module)}; },
      &visit);
}

/// Whether a module with `part` in its file's name is loaded.
inline bool isModuleLoaded(const char* part) noexcept {
  return forEachModule([part](const dl_phdr_info& module) { return std::strstr(module.dlpi_name, part) != nullptr; }) !=
         0;
}

GPUCHECK_DETAIL_END
