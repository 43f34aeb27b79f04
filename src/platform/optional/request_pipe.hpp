// A pipe that another library of this process can open by its path, and that is on no disk.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <string>

#include "platform/posix/sigpipe.hpp"

GPUCHECK_DETAIL_BEGIN

class RequestPipe {
 public:
  /// /proc/self has no descriptors once the main thread has ended.
  static constexpr const char* folder = "/proc/thread-self/fd/";

  RequestPipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) return;
    close(ends[0]);
    descriptor_ = ends[1];
    // The process may change its user later. Others cannot reach the path.
    fchmod(descriptor_, DEFFILEMODE);
    path_ = folder + std::to_string(descriptor_);
  }
  RequestPipe(const RequestPipe&) = delete;
  RequestPipe& operator=(const RequestPipe&) = delete;
  ~RequestPipe() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  /// Empty if the pipe could not be made.
  [[nodiscard]] const std::string& path() const noexcept { return path_; }

  /// Returns false unless it has a reader.
  [[nodiscard]] bool send() const noexcept {
    bool isSent = false;
    withoutSigpipe([&] { isSent = write(descriptor_, "1", 1) == 1; });
    return isSent;
  }

 private:
  int descriptor_ = -1;
  std::string path_;
};

GPUCHECK_DETAIL_END
