// A real computation, and then real failures under each policy.
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <gpucheck/gpucheck.hpp>
#include <string>

#include "demo.hpp"

namespace {

/// Returns false if there is a GPU and the result is wrong.
bool showComputation() {
  std::puts("== A Poisson problem on cuBLAS, cuFFT and cuSPARSE");
  try {
    const double residual = solvePoisson(512);
    const bool isRight = residual < 1e-9;
    std::printf("relative residual %.1e: %s\n", residual, isRight ? "verified" : "WRONG");
    return isRight;
  } catch (const gpucheck::Exception& error) {
    std::puts(error.what());
    const gpucheck::Cause cause = error.error().cause();
    return cause == gpucheck::Cause::noDriver || cause == gpucheck::Cause::stubDriver ||
           cause == gpucheck::Cause::noVisibleDevice;
  }
}

bool showAbortInChild(char* program) {
  std::puts("\n== Abort: in a second process, since it ends that process.");
  std::string flag = "--abort";
  const std::array<char*, 3> arguments = {program, flag.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  if (posix_spawn(&child, "/proc/self/exe", nullptr, nullptr, arguments.data(), environ) != 0) return false;
  const bool aborted = waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
  std::puts(aborted ? "it aborted" : "it did NOT abort");
  return aborted;
}

}  // namespace

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // keeps stdout in step with the reports on stderr
  if (argc > 1 && std::string(argv[1]) == "--abort") {
    const rlimit noCore{};
    setrlimit(RLIMIT_CORE, &noCore);
    showAbort();
    return 0;
  }
  const bool computed = showComputation();
  showFailures();
  return showAbortInChild(argv[0]) && computed ? 0 : 1;
}
