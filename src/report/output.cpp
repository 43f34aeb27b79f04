#include "report/output.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <gpucheck/report.hpp>

#include "error/record.hpp"
#include "report/notice.hpp"
#include "report/render.hpp"
#include "support/lock.hpp"
#include "support/settings.hpp"

namespace gpucheck::detail {
namespace {

constexpr int unchosen = -1;
std::atomic<int> chosenFormat{unchosen};

pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;
__attribute__((constructor)) void unlockWritingInChildren() {
  pthread_atfork(nullptr, nullptr, [] { pthread_mutex_init(&writing, nullptr); });
}

ReportFormat currentFormat() noexcept {
  if (int expected = unchosen; chosenFormat == expected) {
    const int choice = environmentChoice("GPUCHECK_REPORT", {"text", "json"});
    if (chosenFormat.compare_exchange_strong(expected, std::max(choice, 0)) && choice < 0)
      warnIfSet("GPUCHECK_REPORT", "text or json");
  }
  return static_cast<ReportFormat>(chosenFormat.load());
}

bool wantsColour() noexcept {
  const char* noColour = std::getenv("NO_COLOR");
  return (noColour == nullptr || *noColour == '\0') && environmentChoice("TERM", {"dumb"}) < 0 &&
         isatty(STDERR_FILENO) != 0;
}

/// Runs `step` so that a pipe without a reader gives an error, not a fatal signal.
template <class Step>
void withoutSigpipe(Step step) noexcept {
  const int callersErrno = errno;
  sigset_t pipe;
  sigset_t before;
  sigemptyset(&pipe);
  sigaddset(&pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &pipe, &before);
  step();
  const timespec noWait{};
  if (sigismember(&before, SIGPIPE) == 0) sigtimedwait(&pipe, nullptr, &noWait);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = callersErrno;
}

void flush(std::FILE* stream) noexcept {
  if (ftrylockfile(stream) != 0) return;
  withoutSigpipe([stream] { std::fflush(stream); });
  funlockfile(stream);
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

void printAs(const Details& details, Writer::Extent extent) {
  const bool json = currentFormat() == ReportFormat::json;
  Writer writer(extent, !json && wantsColour());
  (json ? renderJson : renderText)(details, writer);
  writer << "\n";
  const TimedLock lock(writing, 2);
  flush(stderr);
  // An MPI launcher forwards a page at a time. Into an empty pipe, a report goes whole.
  if (details.rank >= 0) awaitStderrReader();
  withoutSigpipe([&] { writeAll(writer.view()); });
}

}  // namespace

void print(const Details& details) noexcept {
  const int callersErrno = errno;
  int cancellation = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
  try {
    printAs(details, Writer::Extent::full);
  } catch (const std::bad_alloc&) {
    ifMemoryAllows([&] { printAs(details, Writer::Extent::brief); });
  }
  pthread_setcancelstate(cancellation, nullptr);
  errno = callersErrno;
}

void awaitStderrReader() noexcept {
  struct stat output{};
  if (fstat(STDERR_FILENO, &output) != 0 || !S_ISFIFO(output.st_mode)) return;
  int unread = 0;
  for (int i = 0; i < 1000 && ioctl(STDERR_FILENO, FIONREAD, &unread) == 0 && unread > 0; ++i) usleep(200);
}

void flushStandardStreams() noexcept {
  flush(stdout);
  flush(stderr);
}

void notice(std::initializer_list<std::string_view> parts) noexcept {
  Details details(OwnStatus::notice, Site(0, "", ""));
  ifMemoryAllows([&] {
    for (const std::string_view part : parts) details.message += part;
  });
  print(details);
}

}  // namespace gpucheck::detail

void gpucheck::setReportFormat(ReportFormat format) noexcept { detail::chosenFormat = static_cast<int>(format); }

void gpucheck::printReport(const Error& error) noexcept { detail::print(detail::detailsOf(error)); }
