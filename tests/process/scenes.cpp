// Usage: scenes NAME. Failures whose outcome shows only from outside the process.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <gpucheck/gpucheck.hpp>
#include <iostream>
#include <map>
#include <string>
#include <thread>
#include <vector>

using namespace gpucheck;

namespace {

constexpr auto first = CufftStatus::invalidPlan;
constexpr auto second = CublasStatus::invalidValue;

void warn() { GPUCHECK_WARN(first); }

struct Global {
  Global() noexcept { failIfAsked(); }
  ~Global() { failIfAsked(); }
  static void failIfAsked() noexcept {
    if (std::getenv("FAIL_IN_STATICS") == nullptr) return;
    try {
      GPUCHECK(first);
    } catch (const Exception& thrown) {
      if (thrown.code() == Condition::invalidArgument) printReport(thrown.error());
    }
  }
};
__attribute__((init_priority(101))) const Global global;

struct ThrowsInDestructor {
  volatile CublasStatus status = second;       // or the optimiser sees that the catch below is never reached
  ~ThrowsInDestructor() { GPUCHECK(status); }  // NOLINT(bugprone-exception-escape): the point
};

struct FreesAtExit {
  ~FreesAtExit() { GPUCHECK_WARN(CudaStatus::illegalAddress); }
};

struct Returns {
  static constexpr bool neverReturns = true;
  static void onFailure(const Error& /*unused*/) {}
};

template <class Work>
void onThreads(int count, Work work) {
  std::vector<std::thread> threads;
  threads.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) threads.emplace_back(work, i);
  for (std::thread& thread : threads) thread.join();
}

void failOn32Threads() {
  onThreads(32, [](int id) {
    const std::string text(1000, static_cast<char>('A' + id));
    for (int i = 0; i < 20; ++i) {
      try {
        GPUCHECK_MSG(text, CublasStatus::notInitialized);
      } catch (const Exception& thrown) {
        Warn::onFailure(thrown.error());
      }
    }
  });
}

void forkWhileOthersFail() {
  std::atomic<bool> done{false};
  setReportHandler([](const Error& error) {
    if (error.code() == second) printReport(error);
  });
  std::thread noise([&] {
    while (!done) warn();
  });
  for (int i = 0; i < 50; ++i) {
    if (fork() == 0) _exit(GPUCHECK_WARN(second) ? 1 : 0);
    wait(nullptr);
  }
  done = true;
  noise.join();
}

/// Reads hex-coded lines, and uses each as a message, a file and a function.
void reportEachLine() {
  int line = 0;
  for (std::string hex; std::getline(std::cin, hex);) {
    std::string text;
    for (std::size_t i = 0; i < hex.size(); i += 2) text += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
    fail<Warn>(text, Location(text.c_str(), ++line, text.c_str()));
  }
}

void sayGoodbye(int exitCode) { std::printf("hook %d\n", exitCode); }

void play(const std::string& name) {
  const std::map<std::string, void (*)()> scenes = {
      {"nothing", [] {}},
      {"warn", [] { warn(), warn(); }},
      {"json", [] { setReportFormat(ReportFormat::json), warn(); }},
      {"abort", [] { std::printf("buffered"), GPUCHECK_ABORT(first); }},
      {"uncaught", [] { GPUCHECK(first); }},
      {"unwinding",
       [] {
         try {
           const ThrowsInDestructor guard;
           GPUCHECK(first);
         } catch (const Exception&) {
           std::puts("caught");
         }
       }},
      {"policy-returns", [] { GPUCHECK_WITH(Returns, first); }},
      {"hook", [] { setAbortHook(sayGoodbye), GPUCHECK_ABORT(first); }},
      {"hook-uncaught", [] { setAbortHook(sayGoodbye), GPUCHECK(first); }},
      {"hook-fails", [] { setAbortHook([](int) { GPUCHECK_ABORT(second); }), GPUCHECK_ABORT(first); }},
      {"handler-throws", [] { setReportHandler([](const Error&) { throw std::runtime_error("oops"); }), warn(); }},
      {"handler-warns",
       [] { setReportHandler([](const Error& e) { printReport(e), GPUCHECK_WARN(second); }), warn(); }},
      {"handler-check-throws", [] { setReportHandler([](const Error&) { GPUCHECK(second); }), warn(); }},
      {"handler-aborts", [] { setReportHandler([](const Error&) { GPUCHECK_ABORT(second); }), warn(); }},
      {"closed-stderr", [] { close(STDERR_FILENO), warn(); }},
      {"fold",
       [] {
         static const FreesAtExit late;
         for (int i = 0; i < 300; ++i) GPUCHECK_WARN(CudaStatus::illegalAddress);
       }},
      // Through a handler, which gets the repeats too.
      {"threads", [] { setReportHandler([](const Error& error) { printReport(error); }), failOn32Threads(); }},
      {"threads-direct",
       [] {
         onThreads(32, [](int id) {
           for (int i = 0; i < 20; ++i) fail<Warn>(std::string(1000, static_cast<char>('A' + id)), {"a.cpp", id, ""});
         });
       }},
      {"threads-handler",
       [] {
         static int count = 0;  // unguarded, since handlers run one at a time
         setReportHandler([](const Error&) { ++count; }), failOn32Threads(), std::printf("%d\n", count);
       }},
      {"threads-abort", [] { setAbortHook(sayGoodbye), onThreads(32, [](int) { GPUCHECK_ABORT(first); }); }},
      {"fork", forkWhileOthersFail},
      {"lines", reportEachLine},
      {"no-device", [] { GPUCHECK_WARN(CudaStatus::noDevice); }},
      {"vague", [] { GPUCHECK_WARN(CufftStatus::internalError); }},
  };
  scenes.at(name)();
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): some scenes are about that
  if (argc == 2) play(argv[1]);
  return argc == 2 ? 0 : 2;
}
