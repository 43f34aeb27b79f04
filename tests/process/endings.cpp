// Usage: endings NAME. Failures among threads, handlers and hooks, which must each still give a report.
#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <gpucheck/gpucheck.hpp>
#include <iostream>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "../stand_in/driver.hpp"

using namespace gpucheck;

// NOLINTBEGIN(bugprone-exception-escape): most scenes are about that
namespace {

volatile CufftStatus bad = CufftStatus::invalidPlan;  // volatile, or the optimiser sees through the scenes
volatile CudaStatus fault = CudaStatus::illegalAddress;
std::atomic<int> count{0};

void warn() { GPUCHECK_WARN(bad); }
void raise() { GPUCHECK(bad); }

void together(int threadCount, void (*work)()) {
  static std::atomic<int> waiting;
  waiting = threadCount;
  std::vector<std::thread> threads(static_cast<std::size_t>(threadCount));
  for (std::thread& thread : threads) {
    thread = std::thread([work] {
      for (--waiting; waiting > 0;) std::this_thread::yield();
      work();
    });
  }
  for (std::thread& thread : threads) thread.join();
}

void onRawThread(std::size_t stackSize, void (*work)()) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (stackSize != 0) pthread_attr_setstacksize(&attributes, stackSize);
  pthread_t thread{};
  const auto routine = [](void* function) -> void* { return reinterpret_cast<void (*)()>(function)(), nullptr; };
  if (pthread_create(&thread, &attributes, routine, reinterpret_cast<void*>(work)) != 0) std::abort();
  pthread_join(thread, nullptr);
}

void failInEveryWay() {
  GPUCHECK_WARN(CudaStatus::memoryAllocation);
  GPUCHECK_WARN(GPUCHECK_NOTED("text", CublasStatus::notInitialized));
  try {
    raise();
  } catch (const Exception& thrown) {
    std::puts(toJson(thrown.error()).c_str());
  }
  raise();
}

void ownTerminate() {
  std::fputs("own handler\n", stderr);
  std::abort();
}

void chainAfterFirstThrow() {
  try {
    raise();
  } catch (const Exception&) {
    static const std::terminate_handler previous = std::get_terminate();
    std::set_terminate([] { std::fputs("own handler\n", stderr), previous(); });
  }
  raise();
}

void replaceHandlerInUse() {
  static std::atomic<bool> loggerIsGone{false};
  setReportHandler([](const Error&) {
    ++count;
    usleep(200'000);
    std::puts(loggerIsGone ? "used after its end" : "logged");
  });
  std::thread first(warn);
  std::thread second(warn);
  while (count == 0) std::this_thread::yield();
  setReportHandler(nullptr);
  loggerIsGone = true;
  first.join();
  second.join();
}

struct FreesOnUnwinding {
  ~FreesOnUnwinding() { GPUCHECK(fault); }
};

void faultTwice() try {
  const FreesOnUnwinding guard;
  GPUCHECK(fault);
} catch (const Exception&) {
  std::puts("caught");
}

void forkAfterFolding() {
  for (int i = 0; i < 3; ++i) GPUCHECK_WARN(fault);
  for (int i = 0; i < 105; ++i) warn();
  if (fork() == 0) std::exit(0);
  wait(nullptr);
}

void forkAndAbort() {
  std::atexit([] { std::puts("the parent's handler"); });
  if (fork() == 0) GPUCHECK_ABORT(bad);
  wait(nullptr);
}

void saveToAFullDisk() { throw std::runtime_error("disk full"); }

/// The program has handled an error and keeps it. Then it terminates for a reason of its own.
void keepThenTerminate() {
  std::exception_ptr kept;
  try {
    raise();
  } catch (const Exception&) {
    kept = std::current_exception();
  }
  try {
    const std::thread unjoined([] { sleep(1); });
    saveToAFullDisk();
  } catch (const std::exception&) {
    std::puts("caught");
  }
}

void rethrowIntoNoexcept() noexcept {
  [[maybe_unused]] const std::string cleanUp(99, ' ');
  [] {
    try {
      raise();
    } catch (...) {
      throw;
    }
  }();
}

void warnOften() {
  for (int line = 0; line < 1000; ++line) fail<Warn>("text", {"a.cpp", line, ""});
  std::puts("went on");
  std::fflush(stdout);
}

/// As after cudaDeviceReset, the stand-in's context has a new id once it is revived.
void faultAgainAfterAReset() {
  const auto standIn = reinterpret_cast<StandIn* (*)()>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "standIn"));
  for (int round = 0; round < 2; ++round) {
    standIn()->killContext();
    for (int i = 0; i < 3; ++i) GPUCHECK_WARN(fault);
    standIn()->reviveContext();
  }
}

enum class Codec { fine, broken };

}  // namespace

template <>
struct gpucheck::StatusTraits<Codec> {
  static constexpr const char* library = "codec";
  static constexpr auto success = Codec::fine;
  static constexpr StatusInfo statuses[] = {{Codec::broken, "CODEC_BROKEN", "the stream is broken"}};
};

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> scenes = {
      {"threads-throw", [] { together(8, raise); }},
      {"threads-throw-hook", [] { setAbortHook([](int) {}), together(8, raise); }},
      {"threads-fault", [] { together(8, [] { GPUCHECK(fault); }); }},
      {"threads-mixed", [] { together(8, [] { count++ % 2 == 0 ? raise() : GPUCHECK_ABORT(bad); }); }},
      {"noexcept",
       [] {
         []() noexcept {
           [[maybe_unused]] const std::string cleanUp(99, ' ');
           raise();
         }();
       }},
      {"buffered", [] { std::printf("C "), raise(); }},
      {"buffered-cout", [] { std::ios::sync_with_stdio(false), std::cout << "C++", raise(); }},
      {"handled-uncaught", [] { setReportHandler([](const Error&) { std::puts("logged"); }), raise(); }},
      {"own-terminate",
       [] { std::set_terminate(ownTerminate), setAbortHook([](int) { std::puts("hook"); }), raise(); }},
      {"chained-terminate", chainAfterFirstThrow},
      {"foreign",
       [] {
         try {
           raise();
         } catch (const Exception&) {
           throw std::logic_error("not ours");
         }
       }},
      {"fork-abort", forkAndAbort},
      {"kept", keepThenTerminate},
      {"rethrown", rethrowIntoNoexcept},
      {"many-warnings", warnOften},
      {"fault-reset-fault", faultAgainAfterAReset},
      {"fault-twice", faultTwice},
      {"long-hook",
       [] { setAbortHook([](int) { sleep(11), std::puts("done"); }), together(2, [] { GPUCHECK_ABORT(bad); }); }},
      {"replace-handler", replaceHandlerInUse},
      {"cancel",
       [] { onRawThread(0, [] { pthread_cancel(pthread_self()), GPUCHECK_WARN(CudaStatus::initializationError); }); }},
      {"small-stack", [] { onRawThread(32U << 10U, failInEveryWay); }},
      {"fork-fold", forkAfterFolding},
      {"flood",
       [] {
         for (int i = 0; i < 2500; ++i) warn();
         GPUCHECK_WARN(bad);
       }},
      {"flood-handler",
       [] {
         setReportHandler([](const Error&) { ++count; });
         for (int i = 0; i < 2500; ++i) warn();
         std::printf("%d", count.load());
       }},
      {"not-cuda",
       [] {
         GPUCHECK(tolerate(Codec::broken, Codec::broken));
         GPUCHECK(tolerate(NvrtcStatus::compilation, NvrtcStatus::compilation));
         GPUCHECK_WARN(Codec::broken);
         std::printf("%d", dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) != nullptr ? 1 : 0);
       }},
  };
  if (argc == 2) scenes.at(argv[1])();
  return argc == 2 ? 0 : 2;
}
// NOLINTEND(bugprone-exception-escape)
