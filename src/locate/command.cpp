#include "locate/command.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

namespace gpucheck::detail {
namespace {

// preload.c as a shared library. Carrying it inside keeps the executable in one piece wherever it is copied.
constexpr unsigned char preloadImage[] = {
#include "preload.inc"
};

void prepend(const char* variable, const std::string& value) {
  const char* before = std::getenv(variable);
  setenv(variable, (before != nullptr && *before != '\0' ? value + ":" + before : value).c_str(), 1);
}

void exportPreload() {
  const int file = memfd_create("gpucheck-preload", MFD_CLOEXEC);
  if (file < 0 || write(file, preloadImage, sizeof preloadImage) != sizeof preloadImage)
    throw std::runtime_error("cannot make the library that watches the command's exit");
  prepend("LD_PRELOAD", fmt::format("/proc/{}/fd/{}", getpid(), file));
  prepend("ASAN_OPTIONS", "verify_asan_link_order=0");  // the library replaces nothing that it needs
}

}  // namespace

int runCommand(char* const* command, const DumpPlace& place) {
  place.exportToEnvironment();
  exportPreload();

  sigset_t watched;
  sigset_t original;
  sigemptyset(&watched);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGABRT})
    sigaddset(&watched, signal);
  std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, there is no status to wait for
  sigprocmask(SIG_BLOCK, &watched, &original);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &original);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command[0], nullptr, &attributes, command, environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);

  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t received{};
    // The terminal signals the whole foreground group, so the command has had its Ctrl-C already.
    const bool arrived = sigwaitinfo(&watched, &received) > 0 && received.si_signo != SIGCHLD;
    const bool isFromKeyboard = received.si_code == SI_KERNEL && received.si_signo != SIGHUP;
    if (arrived && !isFromKeyboard) kill(child, received.si_signo);
  }
  return status;
}

void endLike(int waitStatus) {
  if (WIFEXITED(waitStatus)) std::exit(WEXITSTATUS(waitStatus));
  const int signal = WTERMSIG(waitStatus);
  const rlimit noCore{};  // ours would overwrite the command's
  setrlimit(RLIMIT_CORE, &noCore);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  std::signal(signal, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
  std::exit(128 + signal);
}

}  // namespace gpucheck::detail
