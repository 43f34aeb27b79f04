// Where the driver is to write dumps: in a private directory, unless the user has their own CUDA_COREDUMP settings.
#pragma once

#include <sys/types.h>

#include <ctime>
#include <string>
#include <vector>

#include "error/fault.hpp"

namespace gpucheck::detail {

class DumpPlace {
 public:
  /// Makes the directory. Throws std::runtime_error, with the reason, if there can be no dumps.
  explicit DumpPlace(bool keep);

  void keepDumps() noexcept { keep_ = true; }

  /// Sets the driver's variables, all but those that the user has set. The driver reads them in cuInit.
  void exportToEnvironment() const;
  /// The dump's path, in which the driver replaces %p, %h and %t.
  [[nodiscard]] const std::string& pattern() const noexcept { return pattern_; }

  static constexpr pid_t anyProcess = 0;
  [[nodiscard]] std::vector<std::string> dumpsOf(pid_t process) const;

  /// Reads a dump, and then removes it unless it is to be kept. Throws DumpError.
  [[nodiscard]] Fault take(const std::string& path) const;

  /// Removes the dumps that are not to be kept, and the directory if that empties it. Not in a forked child.
  void cleanUp() const noexcept;

 private:
  std::string directory_;  // empty if the dumps are the user's
  std::string pattern_;
  std::string flags_;
  bool keep_;
  pid_t owner_;
  timespec since_{};
};

}  // namespace gpucheck::detail
