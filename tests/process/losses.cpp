// Usage: losses ENDING [OBSTACLE]. Leaves output in every kind of buffer, in the current directory, and then fails.
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <gpucheck/gpucheck.hpp>
#include <iostream>
#include <map>
#include <mutex>
#include <string>
#include <thread>

void writeInLibrary();

// NOLINTBEGIN(bugprone-exception-escape): most scenes are about that
namespace {

volatile gpucheck::CufftStatus bad = gpucheck::CufftStatus::invalidPlan;
std::ofstream global("global");
std::mutex held;
std::atomic<bool> isEnding{false};

void waitForEver() {
  for (;;) pause();
}

void fillBuffers() {
  std::fputs("kept", std::fopen("stdio", "w"));
  global << "kept";
  std::atexit([] { std::ofstream("atexit") << "kept"; });
  writeInLibrary();
}

void abortNow() { GPUCHECK_ABORT(bad); }
void exitNow() { GPUCHECK_EXIT(bad); }
void throwNow() { GPUCHECK(bad); }
void (*ending)() = nullptr;

/// Runs before the handlers that write the files.
void atExitFirst(void (*action)()) { std::atexit(action); }

/// Fails on another thread, and returns 0 from main once `arrange` has seen the end begin.
void returnMeanwhile(void (*arrange)(void (*)())) {
  arrange([] { isEnding = true, sleep(1); });
  std::thread(ending).detach();
  while (!isEnding) usleep(1000);
  std::exit(0);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> endings = {
      {"exit", exitNow},
      {"abort", abortNow},
      {"uncaught", throwNow},
      {"noexcept",
       [] {
         []() noexcept {
           [[maybe_unused]] const std::string cleanUp(99, ' ');
           throwNow();
         }();
       }},
      {"worker", [] { std::thread(throwNow).join(); }},
      {"own-terminate", [] { std::set_terminate(std::abort), throwNow(); }},
      {"terminate-exits", [] { std::set_terminate([] { std::exit(42); }), throwNow(); }},
      {"hook-exits", [] { gpucheck::setAbortHook([](int) { std::exit(42); }), abortNow(); }},
      {"at-exit", [] { atExitFirst(abortNow), std::exit(0); }},
  };
  const std::map<std::string, void (*)()> obstacles = {
      {"none", [] {}},
      {"reader",
       [] {
         static int ends[2];
         if (pipe(ends) == 0) std::thread([input = fdopen(ends[0], "r")] { std::fgetc(input); }).detach();
         usleep(50'000);
       }},
      {"unjoined", [] { static const std::thread worker(waitForEver); }},
      {"destructor-crashes", [] { atExitFirst([] { std::raise(SIGSEGV); }); }},
      {"destructor-aborts", [] { atExitFirst(std::abort); }},
      {"destructor-fails", [] { atExitFirst([] { GPUCHECK(gpucheck::CublasStatus::invalidValue); }); }},
      {"worker-crashes",
       [] { atExitFirst([] { std::thread([] { std::raise(SIGSEGV); }).detach(), usleep(100'000); }); }},
      {"worker-meets-shutdown",
       [] {
         atExitFirst([] {
           std::thread([] {
             GPUCHECK_WARN(gpucheck::CudaStatus::cudartUnloading);
             GPUCHECK(gpucheck::CudaStatus::cudartUnloading);
           }).detach();
           usleep(100'000);
         });
       }},
      {"handler-crashes", [] { gpucheck::setReportHandler([](const gpucheck::Error&) { std::raise(SIGSEGV); }); }},
      {"main-returns", [] { returnMeanwhile(atExitFirst); }},
      {"main-returns-in-hook",
       [] {
         returnMeanwhile([](void (*action)()) {
           static void (*const inHook)() = action;
           gpucheck::setAbortHook([](int) { inHook(); });
         });
       }},
      {"destructor-blocks", [] { held.lock(), atExitFirst([] { std::thread([] { held.lock(); }).join(); }); }},
      {"hook-blocks", [] { gpucheck::setAbortHook([](int) { waitForEver(); }); }},
      {"handler-blocks", [] { gpucheck::setReportHandler([](const gpucheck::Error&) { waitForEver(); }); }},
      {"much-stdout",
       [] {
         static char buffer[1U << 20U];
         std::setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
         std::printf("%200000s", "");
       }},
      {"much-cout",
       [] {
         std::ios::sync_with_stdio(false);
         for (int i = 0; i < 66'000; ++i) std::cout << ' ';
       }},
  };
  ending = endings.at(argv[1]);
  fillBuffers();
  obstacles.at(argc > 2 ? argv[2] : "none")();
  ending();
}
// NOLINTEND(bugprone-exception-escape)
