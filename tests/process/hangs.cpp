// Usage: hangs STEP...
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <gpucheck/trace.hpp>
#include <thread>
#include <tuple>

#include "steps.hpp"

extern "C" int cuInit(unsigned);                       // NOLINT(readability-identifier-naming)
extern "C" int cuDevicePrimaryCtxRetain(void**, int);  // NOLINT(readability-identifier-naming)

namespace {

volatile std::sig_atomic_t wasHandled = 0;

void after(int ms, void (*action)()) {
  std::thread([=] { usleep(static_cast<unsigned>(ms) * 1000), action(); }).detach();
}

void settleBooks() {}

}  // namespace

// ---- Settings and handlers
STEP(startDriver) {
  void* context = nullptr;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  standIn()->primaryIsActive = true;
}
STEP(deadlineInCode) { gpucheck::setWatch(gpucheck::Watch::on, 0.3); }
STEP(ignoreSignal) { std::signal(SIGTERM, SIG_IGN); }
STEP(handlerFinishesKernel) {
  struct sigaction handling{};
  handling.sa_handler = [](int) { wasHandled = 1, standIn()->kernelRuns = false; };
  sigaction(SIGTERM, &handling, nullptr);
}
STEP(handlerRaises) {
  std::signal(SIGTERM, [](int number) { say("handler"), std::signal(number, SIG_DFL), std::raise(number); });
}
static void (*earlierHandler)(int) = nullptr;
/// As many programs do, it gives the earlier handler one argument, whatever that one takes.
__attribute__((no_sanitize("undefined"))) static void chainAndFinish(int number) {
  if (earlierHandler != SIG_DFL) earlierHandler(number);
  wasHandled = 1, standIn()->kernelRuns = false;
}
STEP(laterHandlerChains) { earlierHandler = std::signal(SIGTERM, chainAndFinish); }
STEP(reportHandlerIsStuck) {
  gpucheck::setReportHandler([](const gpucheck::Error&) { pause(); });
}
STEP(reportHandlerRecovers) {
  std::signal(SIGSEGV, [](int) { std::ignore = write(STDOUT_FILENO, "recovered\n", 10); });
  gpucheck::setReportHandler([](const gpucheck::Error&) { std::raise(SIGSEGV); });
}
STEP(inChild) {
  if (fork() == 0) return;
  int status = 0;
  wait(&status);
  _exit(WIFSIGNALED(status) ? WTERMSIG(status) : 100 + WEXITSTATUS(status));
}

// ---- The GPU
STEP(launch) { launchScale(floatsOnDevice(1024)); }
STEP(launchInIdleStream) {
  void* stream = nullptr;
  GPUCHECK(cudaStreamCreate(&stream));
  standIn()->idleStream = stream;
  launchScale(nullptr, nullptr, stream);
}
STEP(launchOtherKernel) {
  static const auto* const kernel = new StandIn::Kernel{"_Z6answerv", {}};
  void* stream = nullptr;
  GPUCHECK(cudaStreamCreate(&stream));
  cudaLaunchKernel(kernel, {1}, {1}, nullptr, 0, stream);
}
STEP(launchTemplateKernel) {
  static const auto* const kernel = new StandIn::Kernel{"_Z4fillIiEvv", {}};
  __cudaLaunchKernel(kernel, {1}, {1}, nullptr, 0, nullptr);
}
STEP(queueCallback) { GPUCHECK(cudaStreamAddCallback(nullptr, settleBooks, nullptr, 0)); }  // callback
STEP(queueCollective) { ncclAllReduce(floatsOnDevice(64), floatsOnDevice(64), 64, 7, 0, nullptr, nullptr); }
STEP(keepRunning) { standIn()->kernelRuns = true; }
STEP(lockDriver) { standIn()->isLocked = true; }
STEP(fault) { standIn()->killContext(); }
STEP(faultWithDump) { standIn()->fault(); }
STEP(awaitFault) { usleep(300'000); }
STEP(finishSoon) {
  after(1500, [] { standIn()->kernelRuns = false; });
}
STEP(reset) { GPUCHECK(cudaDeviceReset()), standIn()->reviveContext(); }

// ---- Signals, which come once the steps after them have had time to get stuck
STEP(term) {
  after(700, [] { kill(getpid(), SIGTERM); });
}
STEP(interrupt) {
  after(700, [] { kill(getpid(), SIGINT); });
}
STEP(quit) {
  after(700, [] { kill(getpid(), SIGQUIT); });
}
STEP(termThenOthers) {
  after(700, [] { kill(getpid(), SIGTERM), usleep(50'000), kill(getpid(), SIGTERM), kill(getpid(), SIGINT); });
}

// ---- What the host does
STEP(synchronize) { GPUCHECK(cudaDeviceSynchronize()); }  // wait
STEP(warn) { GPUCHECK_WARN(cudaDeviceSynchronize()); }
STEP(ignoreStatus) { cudaDeviceSynchronize(); }
STEP(waitOnAnotherThread) {
  after(300, [] { cudaStreamSynchronize(nullptr); });  // other thread
}
STEP(poll) {
  for (int i = 0; i < 2000 && cudaStreamQuery(nullptr) != cudaSuccess; ++i) usleep(1000);  // poll
}
STEP(pollWithoutPause) {
  while (cudaStreamQuery(nullptr) != cudaSuccess) {
  }
}
STEP(workSteadily) {
  for (float* data = floatsOnDevice(1); wasHandled == 0;) launchScale(data), GPUCHECK(cudaDeviceSynchronize());
}
STEP(idle) { sleep(2); }
STEP(readPipe) {
  int ends[2];
  char byte = 0;
  if (pipe(ends) == 0 && read(ends[0], &byte, 1) < 0 && errno == EINTR) say("interrupted");
}
STEP(countQuestions) { say(std::to_string(standIn()->questions).c_str()); }
STEP(finish) { say("done"); }

int main(int argc, char** argv) { return runSteps(argc, argv); }  // NOLINT(bugprone-exception-escape)
