// Usage: located STEP... Takes the steps in order, on the stand-in driver. Built with the locator, and without.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <gpucheck/gpucheck.hpp>
#include <map>
#include <string>
#include <thread>

#include "../stand_in/driver.hpp"

using gpucheck::DriverStatus;

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
extern "C" {
DriverStatus cuInit(unsigned flags);
DriverStatus cuDevicePrimaryCtxRetain(void** context, int device);
DriverStatus cuDevicePrimaryCtxReset_v2(int device);
DriverStatus cuCtxSynchronize();
DriverStatus cuMemcpyDtoHAsync_v2(void* to, unsigned long long from, std::size_t bytes, void* stream);
}
// NOLINTEND(readability-identifier-naming)

namespace {

// It runs after the locator's handler in a static build, and before it otherwise.
__attribute__((destructor)) void sayLastWords() {
  if (const char* words = std::getenv("LAST_WORDS")) std::puts(words);
}

void start() {
  void* context = nullptr;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
}

/// Until the stand-in has written its dump and returns the fault, without a call that the locator guards.
void awaitFault() {
  while (cuMemcpyDtoHAsync_v2(nullptr, 0, 0, nullptr) == DriverStatus::success) usleep(1000);
  usleep(200'000);
}

void printOwnerOfNext(const char* symbol) {
  if (Dl_info found{}; dladdr(dlsym(RTLD_NEXT, symbol), &found) != 0) std::puts(found.dli_fname);
}

void say(int number) {
  std::printf("%d\n", number);
  std::fflush(stdout);
}

/// In a process that has had a second thread, glibc notices this with its heap locked, and aborts.
void freeTwice() {
  std::thread([] { pause(); }).detach();
  void* const volatile block = std::malloc(4096);
  void* const volatile next = std::malloc(4096);
  std::free(block);
  std::free(block);  // NOLINT(clang-analyzer-unix.Malloc): the mistake under test
  std::free(next);
}

/// The child takes the steps up to "parent", and the parent those after it.
char** forkAt(char** step) {
  if (fork() == 0) return step;
  while (*step != std::string("parent")) ++step;
  return step;
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  const std::map<std::string, void (*)()> steps = {
      {"start", start},
      {"fault", [] { standIn()->fault(); }},
      {"idle", awaitFault},
      {"wait", [] { say(static_cast<int>(cuCtxSynchronize())); }},
      {"warn", [] { GPUCHECK_WARN(cuCtxSynchronize()); }},
      {"warn-copy", [] { GPUCHECK_WARN(cuMemcpyDtoHAsync_v2(nullptr, 0, 0, nullptr)); }},
      {"abort", [] { GPUCHECK_ABORT(cuCtxSynchronize()); }},
      {"abort-for-another-reason", [] { gpucheck::fail<gpucheck::Abort>("another reason"); }},
      {"reset",
       [] {
         cuDevicePrimaryCtxReset_v2(0);
         standIn()->reviveContext();
         setenv("FAKE_DUMP", std::getenv("NEXT_DUMP"), 1);
       }},
      {"reset-in-vain",
       [] {
         cuDevicePrimaryCtxReset_v2(0);
         setenv("FAKE_CONTEXT", "-1", 1);
         setenv("FAKE_RETAIN", "700", 1);
         void* context = nullptr;
         GPUCHECK_WARN(cuDevicePrimaryCtxRetain(&context, 0));
       }},
      {"settings",
       [] { std::printf("aborts=%d light=%d\n", standIn()->abortsAfterDump ? 1 : 0, standIn()->dumpIsLight ? 1 : 0); }},
      {"retain",
       [] {
         void* context = nullptr;
         say(static_cast<int>(cuDevicePrimaryCtxRetain(&context, 0)));
       }},
      {"chdir", [] { say(chdir("/")); }},
      {"close-files",
       [] {
         for (int file = 3; file < 1024; ++file) close(file);
       }},
      {"ask", [] { say(0), std::getchar(); }},
      {"join", [] { wait(nullptr); }},
      {"outlive-parent", [] { std::getchar(); }},
      {"parent", [] { std::exit(0); }},
      {"free-twice", freeTwice},
      {"exit-5", [] { std::exit(5); }},
      {"_Exit", [] { std::_Exit(0); }},
      {"term", [] { std::raise(SIGTERM); }},
      {"chain-term",
       [] {
         static void (*previous)(int) = nullptr;
         previous = std::signal(SIGTERM, [](int number) {
           if (previous != SIG_DFL) previous(number);
         });
       }},
      {"kill", [] { std::raise(SIGKILL); }},
      {"exec", [] { execlp("true", "true", nullptr); }},
      {"next-dlsym", [] { printOwnerOfNext("dlsym"); }},
      {"next-locator", [] { printOwnerOfNext("gpucheckDetailLocatorAnchor"); }},
  };
  for (char** step = argv + 1; *step != nullptr; ++step) {
    if (*step == std::string("fork")) {
      step = forkAt(step);
    } else if (*step == std::string("run")) {
      execvp(step[1], step + 1);
    } else {
      steps.at (*step)();
    }
  }
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
