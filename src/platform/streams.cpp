#include "platform/streams.hpp"

#include <poll.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <iostream>

#include "platform/helper.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

template <class Step>
void withoutSigpipe(Step step) noexcept {
  sigset_t pipe;
  sigset_t before;
  sigemptyset(&pipe);
  sigaddset(&pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &pipe, &before);
  step();
  const timespec noWait{};
  if (sigismember(&before, SIGPIPE) == 0) sigtimedwait(&pipe, nullptr, &noWait);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void writeAll(std::string_view text) noexcept {
  while (!text.empty()) {
    const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
    pollfd output{STDERR_FILENO, POLLOUT, 0};
    if (written > 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR && (errno != EAGAIN || poll(&output, 1, 1000) <= 0)) {
      return;
    }
  }
}

void flushAll() {
  const std::ios_base::Init evenBeforeMain;
  withoutSigpipe([] {
    std::fflush(stdout);
    std::fflush(stderr);
    // After sync_with_stdio(false) these have buffers of their own.
    for (const std::ostream* stream : {&std::cout, &std::clog})
      if (std::streambuf* buffer = stream->rdbuf()) buffer->pubsync();
  });
}

}  // namespace

void writeToStderr(std::string_view text) noexcept {
  withoutSigpipe([text] {
    if (ftrylockfile(stderr) == 0) {
      std::fflush(stderr);
      funlockfile(stderr);
    }
    writeAll(text);
  });
}

bool stderrIsTerminal() noexcept { return isatty(STDERR_FILENO) != 0; }

void awaitStderrReader() noexcept {
  struct stat output{};
  if (fstat(STDERR_FILENO, &output) != 0 || !S_ISFIFO(output.st_mode)) return;
  int unread = 0;
  waitUntil([&] { return ioctl(STDERR_FILENO, FIONREAD, &unread) != 0 || unread == 0; }, 250 * millisecond, 200);
}

bool flushStandardStreams() noexcept {
  static std::atomic<bool> isStuck{false};
  if (!isStuck && !runWithin(5 * oneSecond, flushAll)) isStuck = true;
  return !isStuck;
}

GPUCHECK_DETAIL_END
