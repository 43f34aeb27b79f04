#include "platform/optional/command.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "platform/clock.hpp"
#include "platform/optional/dump_files.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

sigset_t setOf(int signal) noexcept {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  return only;
}

void require(bool held, const char* what) {
  if (!held) throw std::system_error(errno, std::generic_category(), what);
}

/// As fork, and the child does not outlive this process.
pid_t forkDependent() {
  const pid_t parent = getpid();
  const pid_t child = fork();
  require(child >= 0, "fork");
  if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)) _exit(EXIT_FAILURE);
  return child;
}

/// A signal does not say whether it was sent to this process or to its whole group, in which case the command has had
/// it already. A second process in the group can tell: it got the signal too, or it did not.
class Witness {
 public:
  Witness() {
    std::array<int, 2> ends{};
    require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0, "socketpair");
    process_ = forkDependent();
    socket_ = ends[process_ == 0 ? 0 : 1];
    close(ends[process_ == 0 ? 1 : 0]);
    if (process_ != 0) return;
    prctl(PR_SET_NAME, "signal-witness");  // so that killall does not reach both
    for (int signal = 0; read(socket_, &signal, sizeof signal) == sizeof signal;) {
      const sigset_t only = setOf(signal);
      const timespec patience = timespecOf(20 * millisecond);
      const bool came = sigtimedwait(&only, nullptr, &patience) == signal;
      send(socket_, &came, sizeof came, MSG_NOSIGNAL);
    }
    _exit(EXIT_SUCCESS);
  }
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;
  ~Witness() {
    close(socket_);
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }

  [[nodiscard]] bool got(int signal) const noexcept {
    bool came = false;
    return send(socket_, &signal, sizeof signal, MSG_NOSIGNAL) > 0 && read(socket_, &came, sizeof came) > 0 && came;
  }

 private:
  pid_t process_;
  int socket_;
};

/// execvp, unlike posix_spawnp, gives a script without #! to the shell.
pid_t start(char* const* command, const sigset_t& mask, void (*onChild)(int)) {
  std::array<int, 2> failure{};
  require(pipe2(failure.data(), O_CLOEXEC) == 0, "pipe");
  const pid_t child = forkDependent();
  int error = 0;
  if (child == 0) {
    std::signal(SIGCHLD, onChild);
    sigprocmask(SIG_SETMASK, &mask, nullptr);
    execvp(command[0], command);
    error = errno;
    _exit(write(failure[1], &error, sizeof error) > 0 ? 0 : 1);
  }
  close(failure[1]);
  const bool failed = read(failure[0], &error, sizeof error) > 0;
  close(failure[0]);
  if (failed) throw std::system_error(error, std::generic_category(), command[0]);
  return child;
}

}  // namespace

int runCommand(char* const* command) {
  sigset_t watched;
  sigset_t original;
  sigfillset(&watched);
  for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&watched, signal);  // the shell waits for us to stop
  const auto onChild = std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, there is no status to wait for
  sigprocmask(SIG_BLOCK, &watched, &original);

  const Witness witness;
  const pid_t child = start(command, original, onChild);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    const int signal = sigwaitinfo(&watched, nullptr);
    if (signal > 0 && signal != SIGCHLD && (!witness.got(signal) || getpgid(child) != getpgrp())) kill(child, signal);
  }
  return status;
}

std::string programDirectory() {
  const std::string path = absolutePath("/proc/self/exe");
  return path.substr(0, path.rfind('/'));
}

void endLike(int waitStatus) {
  if (WIFEXITED(waitStatus)) std::exit(WEXITSTATUS(waitStatus));
  const int signal = WTERMSIG(waitStatus);
  const rlimit noCore{};  // ours would overwrite the command's
  setrlimit(RLIMIT_CORE, &noCore);
  const sigset_t only = setOf(signal);
  std::signal(signal, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
  std::exit(128 + signal);
}

GPUCHECK_DETAIL_END
