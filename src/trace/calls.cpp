// What the wrappers call, before and after the real function. It only watches: no call is refused, repeated or changed.
#include <gpucheck/policy.hpp>
#include <gpucheck/trace.hpp>

#include "check/seams.hpp"
#include "error/settings.hpp"
#include "evidence/driver_api.hpp"
#include "platform/environment.hpp"
#include "platform/optional/one_per_process.hpp"
#include "platform/threads.hpp"
#include "support/memory.hpp"
#include "trace/explain.hpp"
#include "trace/history.hpp"
#include "trace/host_symbols.hpp"
#include "trace/vendor_words.hpp"

namespace gpucheck::detail::trace {
namespace {

std::atomic<Tracing> mode{Tracing::on};

LastFailure& lastFailureOf(const Signature& signature, ThreadState& thread) noexcept {
  return thread.lastFailures[static_cast<std::size_t>(signature.function.library)];
}

/// Reports as a check of the call would, but leaves the runtime's last error to the program.
void report(const Invocation& call, const FailedCall& failed, int status) {
  const Function& function = call.entry->signature->function;
  const std::vector<SourceFrame> frames = failed.frames();
  const SourceFrame place = frames.empty() ? SourceFrame() : frames.front();
  const bool isChevrons = startsWith(function.name, "__");
  const std::string text = isChevrons ? (failed.kernel.empty() ? "kernel" : failed.kernel) + "<<<...>>>"
                                      : std::string(function.name) + "(...)";
  const Library library{function.library};
  int version = 0;
  const auto code = static_cast<CudaStatus>(status);
  if (const auto getVersion = call.entry->runtime->version;
      getVersion != nullptr && function.library == GPUCHECK_LIBRARY_CUDA &&
      (code == CudaStatus::insufficientDriver || code == CudaStatus::noKernelImageForDevice))
    getVersion(&version);
  Warn::onFailure(diagnosedError({&library, status, isChevrons ? Origin::launch : Origin::call, version},
                                 Site(place.line, place.file.c_str(), place.function.c_str(), text.c_str())));
}

__attribute__((cold, noinline)) void onFailure(const Invocation& call, ThreadState& thread, int status) {
  const Signature& signature = *call.entry->signature;
  const Function& function = signature.function;
  LastFailure& last = lastFailureOf(signature, thread);
  const bool isAnswer =
      (function.library <= GPUCHECK_LIBRARY_DRIVER && status == static_cast<int>(CudaStatus::notReady) &&
       signature.does(trait::waits)) ||
      (function.library == GPUCHECK_LIBRARY_NCCL && status == static_cast<int>(NcclStatus::inProgress));
  // The other two of nvcc's functions return no status.
  if (isAnswer || (startsWith(function.name, "__") && !signature.does(trait::launches))) return;

  const Unobtrusive unobtrusive;
  last = {};
  Stack stack = stackFrom(call.returnAddress);
  PointerSurvey survey;
  FailedCall failed{snapshotOf(signature, call.words, status, call.real, survey), std::move(stack),
                    vendorWords(call, status), openCaptures()};
  for (Capture& capture : failed.captures)
    if (capture.thread == currentThread()) capture.thread = 0;
  if (startsWith(function.name, "__")) {
    failed.kernel = kernelNameOf(call);
    failed.launchLine = thread.launchLine;
  }
  rememberFailed(call, thread, status);
  last = {std::make_shared<const FailedCall>(std::move(failed)), thread.calls};
  thread.failedFunction = &signature;
  if (mode == Tracing::report) report(call, *last.failed, status);
}

void onPendingErrorRead(const Invocation& call, ThreadState& thread) noexcept {
  LastFailure& last = thread.lastFailures[GPUCHECK_LIBRARY_CUDA];
  if (call.entry->signature->function.name == "cudaPeekAtLastError") {
    thread.peekedAt = thread.calls;
  } else if (last.failed && last.clearedAt == 0) {
    last.clearedAt = thread.calls;
    last.clearedBy = call.returnAddress;
    last.clearedAfterPeek = thread.peekedAt + 1 == thread.calls;
  } else {
    last.isSpent = true;  // an untraced call has failed since
  }
}

bool hasLogger(const Signature& signature) noexcept {
  const int library = signature.function.library;
  return library == GPUCHECK_LIBRARY_CUBLAS || library == GPUCHECK_LIBRARY_CUSPARSE;
}

__attribute__((cold, noinline)) const Signature* findSignature(Entry& entry) noexcept {
  const Signature* signature = nullptr;
  ifMemoryAllows([&] { signature = signatureOf(entry.symbol); });
  if (signature == nullptr) return nullptr;
  // Written once: a thread that has seen it reads it plainly from then on.
  static SpinLock writing;
  const SpinLock::Held held(writing);
  if (entry.signature == nullptr) __atomic_store_n(&entry.signature, signature, __ATOMIC_RELEASE);
  __atomic_store_n(&entry.needsNothingBefore, !hasLogger(*signature) && !signature->does(preparedFor),
                   __ATOMIC_RELAXED);
  return signature;
}

void before(Invocation* call) noexcept {
  if (mode.load(std::memory_order_relaxed) == Tracing::off) return;
  const Signature* signature = __atomic_load_n(&call->entry->signature, __ATOMIC_ACQUIRE);
  if (signature == nullptr) signature = findSignature(*call->entry);
  if (signature == nullptr) return;
  if (hasLogger(*signature)) listenTo(*call);
  if (signature->does(preparedFor)) prepare(*call);
}

__attribute__((noinline)) void afterFailure(const Invocation& call, ThreadState& thread, int status) noexcept {
  if (call.entry->signature->does(trait::readsLastError)) return onPendingErrorRead(call, thread);  // NOLINT
  thread.isInside = true;
  ifMemoryAllows([&] { onFailure(call, thread, status); });
  thread.isInside = false;
}

void after(Invocation* call, int status) noexcept {
  const Signature* signature = __atomic_load_n(&call->entry->signature, __ATOMIC_ACQUIRE);
  if (signature == nullptr || mode.load(std::memory_order_relaxed) == Tracing::off) return;
  ThreadState* thread = threadState();
  if (thread == nullptr || thread->isInside) return;
  ++thread->calls;
  if (status != 0) return afterFailure(*call, *thread, status);  // NOLINT(readability-avoid-return-with-void-value)
  if (thread->failedFunction == signature) {
    // A retry has worked, but the runtime's error stays pending until it is read.
    lastFailureOf(*signature, *thread).wasRetried = true;
    thread->failedFunction = nullptr;
  }
  if (signature->does(remembered)) remember(*call, *thread);
}

/// Further copies of this library in the process use the first one's, and so share its history.
struct Service {
  void (*before)(Invocation*) noexcept;
  void (*after)(Invocation*, int) noexcept;
  Tracer explain;
  std::atomic<Tracing>* mode;
};

constexpr Service ownService{before, after,
                             [](Details& details) {
                               if (mode != Tracing::off) explain(details);
                             },
                             &mode};
const Service* service = &ownService;

__attribute__((constructor(101))) void startTrace() {
  service = &onePerProcess("gpucheck-trace-" GPUCHECK_VERSION_STRING, ownService);
  setTracer(service->explain);
  if (service != &ownService) return;
  inForkedChildren([] { ++lockEra; });
  const int choice = environmentChoice("GPUCHECK_TRACE", {"off", "on", "report"});
  if (choice >= 0) {
    mode = static_cast<Tracing>(choice);
  } else {
    warnIfSet("GPUCHECK_TRACE", "on, off or report");
  }
}

}  // namespace

// Flattened, since on a healthy call a function call costs as much as the work in it.
__attribute__((flatten)) void gpucheckDetailTraceBefore(Invocation* call) noexcept {
  service == &ownService ? before(call) : service->before(call);
}

void* gpucheckDetailTraceFindInDriver(Entry* entry) noexcept {
  void* function = __atomic_load_n(&entry->found, __ATOMIC_ACQUIRE);
  if (function != nullptr) return function;
  function = Module::load(cu::soname).find(entry->symbol);
  __atomic_store_n(&entry->found, function, __ATOMIC_RELEASE);
  int (*const refuse)() = [] { return static_cast<int>(DriverStatus::sharedObjectInitFailed); };
  return function != nullptr ? function : reinterpret_cast<void*>(refuse);
}

__attribute__((flatten)) void gpucheckDetailTraceAfter(Invocation* call, int status) noexcept {
  service == &ownService ? after(call, status) : service->after(call, status);
}

}  // namespace gpucheck::detail::trace

void gpucheck::setTracing(Tracing mode) noexcept { *detail::trace::service->mode = mode; }
