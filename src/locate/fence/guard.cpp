#include "locate/fence/guard.hpp"

#include <array>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "common/waits.hpp"
#include "locate/fence/host_functions.hpp"
#include "locate/fence/module_requests.hpp"
#include "locate/fence/watch.hpp"
#include "platform/environment.hpp"
#include "platform/optional/imports.hpp"
#include "platform/optional/one_per_process.hpp"
#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

enum class Role {
  none,
  lookUp,
  init,
  contextWait,
  streamWait,
  eventWait,
  otherWait,
  healthQuery,
  create,
  destroy,
  retain,
  release,
  createGreen,
  createSurface,
  hostFunction,
  streamCallback,
  moduleRequest,  // these two only where the driver calls them
  makePipe,
  suddenExit
};

struct Hook {
  std::atomic<void*> target{nullptr};
  Role role = Role::none;
  // Only for an import that the loader has not bound:
  const char* name = nullptr;
  const char* importer = nullptr;
};

constexpr std::size_t hookCapacity = 512;
std::array<Hook, hookCapacity> hooks;
std::atomic<std::size_t> hookCount{0};
std::atomic<bool> cameLate{false};
std::atomic<bool> hasContextEnded{false};
std::array<std::atomic<int>, 64> primaryUsers{};

bool reachesEveryWait() noexcept { return !cameLate && hookCount <= hookCapacity; }

/// These are looked up in advance, since a signal handler or a child of vfork may be the first to call one.
struct SuddenExit {
  std::string_view name;
  void* function;
};
std::array<SuddenExit, 3> suddenExits{{{"_exit", nullptr}, {"_Exit", nullptr}, {"quick_exit", nullptr}}};

void* suddenExitNamed(std::string_view name) noexcept {
  for (const SuddenExit& exit : suddenExits)
    if (exit.name == name) return exit.function;
  return nullptr;
}

Role roleOf(std::string_view name) noexcept {
  if (name == "ioctl") return Role::moduleRequest;
  if (name == "mkfifo") return Role::makePipe;
  if (!startsWith(name, "cu")) return suddenExitNamed(name) != nullptr ? Role::suddenExit : Role::none;
  if (name == "cuGetProcAddress" || name == "cuGetProcAddress_v2") return Role::lookUp;
  const Function function = functionNamed(name);
  // A runtime that started before the guard came has the driver's pointers already, so its own functions are guarded.
  if (function.library != GPUCHECK_LIBRARY_DRIVER && !(function && cameLate)) return Role::none;
  if (function.id == fn::cuInit) return Role::init;
  if (function.id == fn::cuCtxCreate) return Role::create;
  if (function.id == fn::cuGreenCtxCreate) return Role::createGreen;
  if (isAmong(function.id, {fn::cuSurfObjectCreate, fn::cuSurfRefSetArray, fn::cudaCreateSurfaceObject}))
    return Role::createSurface;
  if (isAmong(function.id, {fn::cuLaunchHostFunc, fn::cudaLaunchHostFunc})) return Role::hostFunction;
  if (isAmong(function.id, {fn::cuStreamAddCallback, fn::cudaStreamAddCallback})) return Role::streamCallback;
  if (function.id == fn::cuMemGetInfo)
    return Role::healthQuery;  // with which a failed check asks what ended the context
  if (function.id == fn::cuDevicePrimaryCtxRetain) return Role::retain;
  if (function.id == fn::cuDevicePrimaryCtxRelease) return Role::release;
  if (function.does(trait::destroysContext)) return Role::destroy;
  if (function.does(trait::launches) || isAmong(function.id, {fn::cuGraphLaunch, fn::cudaGraphLaunch}))
    return environmentChoice("CUDA_LAUNCH_BLOCKING", {"1"}) == 0 ? Role::otherWait : Role::none;
  const Wait wait = waitOf(function.id);
  if (name == "cuCtxSynchronize_v2") return Role::contextWait;
  if (wait == Wait::stream) return Role::streamWait;
  if (wait == Wait::event) return Role::eventWait;
  return wait != Wait::none && function.library <= GPUCHECK_LIBRARY_DRIVER ? Role::otherWait : Role::none;
}

/// By the status alone: a question to the driver would go into its log, after the line that the report needs.
bool isKernelFault(DriverStatus status) noexcept {
  return status == DriverStatus::illegalAddress ||
         (status >= DriverStatus::hardwareStackError && status <= DriverStatus::launchFailed);
}

/// exit runs a thread's own handlers first, and then the newest. The driver's must not come before ours.
void drainBeforeDriverExits() noexcept {
  if (static std::atomic<bool> registered{false};
      !registered.load(std::memory_order_relaxed) && !registered.exchange(true))
    std::atexit([] { drainGpu(); });
}

void* hookFor(const Import& given) noexcept;

/// The driver deadlocks if a context is destroyed between a fault and its dump. Only the last release destroys one.
bool beforeRelease(Word device) noexcept {
  if (isInFence || --primaryUsers[static_cast<unsigned>(device) % primaryUsers.size()] > 0) return false;
  // Users that came before the guard did were not counted.
  cameLate ? withFence([](Fence& fence) { return fence.look(); }) : drainGpu();
  return true;
}

/// A fault outlives its context until another has been made, since the driver may refuse that one because of it.
void afterContextMade(Role role, const Words& words) noexcept {
  FaultWatch* watch = faultWatch;
  if (watch == nullptr || isInFence) return;
  auto device = static_cast<cu::CUdevice>(words[role == Role::retain ? 1 : 2]);
  if (role != Role::create || succeeded(watch->driver.ctxGetDevice(&device))) watch->smErrors.setDevice(device);
  if (!hasContextEnded.exchange(false)) return;
  watch->fence.startAfresh();
  watch->freshStartAt = fileTime();
}

int afterSuccess(Role role, Word first, Word second, Word third) noexcept {
  if (role == Role::lookUp) {
    void*& function = *wordAs<void**>(second);
    const char* name = wordAs<const char*>(first);
    if (std::string_view(name) == "cuCtxSynchronize" && static_cast<int>(third) >= 13000) name = "cuCtxSynchronize_v2";
    void* hook = function != nullptr ? hookFor({name, function, true, ""}) : nullptr;
    if (hook != nullptr) function = hook;
    return 0;
  }
  if (role == Role::retain) {
    if (!isInFence) ++primaryUsers[static_cast<unsigned>(second) % primaryUsers.size()];
    if (faultWatch != nullptr) drainBeforeDriverExits();
    return 0;
  }
  if (role == Role::init) startWatch();
  if (FaultWatch* watch = faultWatch; watch != nullptr && role == Role::createSurface) watch->smErrors.need();
  if (role != Role::contextWait && role != Role::streamWait && role != Role::eventWait && role != Role::otherWait)
    return 0;
  return withFence([=](Fence& fence) {
    drainBeforeDriverExits();
    if (role == Role::contextWait) return fence.afterWait(wordAs<cu::CUcontext>(first));
    if (role == Role::streamWait) return fence.afterStreamWait(wordAs<cu::CUstream>(first));
    return role == Role::eventWait ? fence.afterEventWait(wordAs<cu::CUevent>(first)) : fence.afterWait();
  });
}

__attribute__((noinline)) int forward(Words words, Hook& hook) {
  if (hook.target.load(std::memory_order_acquire) == nullptr)
    hook.target = resolveImport(hook.name, hook.importer, startsWith(hook.name, "cuda"));
  const auto target = reinterpret_cast<Forwarded>(hook.target.load(std::memory_order_acquire));
  if (target == nullptr) return static_cast<int>(DriverStatus::sharedObjectSymbolNotFound);
  const Role role = hook.role;
  if (role == Role::moduleRequest) return passToModule(target, words);
  Word& first = words[0];
  if (role == Role::suddenExit && beforeSuddenEnd() && static_cast<int>(first) == 0) first = EXIT_FAILURE;
  if (role == Role::makePipe && startsWith(wordAs<const char*>(first), RequestPipe::folder)) return 0;
  if (role == Role::init) prepareWatch();
  const bool makesContext = role == Role::retain || role == Role::create || role == Role::createGreen;
  if (makesContext) startWatch();  // in case cuInit was not seen
  if (role == Role::destroy) drainGpu();
  const bool endsContext = role == Role::destroy || (role == Role::release && beforeRelease(first));

  const bool callsBack = role == Role::hostFunction || role == Role::streamCallback;
  int status = callsBack ? queueHostCall(target, words, role == Role::streamCallback) : passOn(target, words);
  if (status == 0) {
    if (endsContext) hasContextEnded = true;
    if (makesContext) afterContextMade(role, words);
    status = afterSuccess(role, first, words[1], words[2]);
  } else if (isKernelFault(static_cast<DriverStatus>(status))) {
    awaitOwnDump();
  }
  const FaultWatch* watch = status != 0 ? faultWatch.load() : nullptr;
  return watch != nullptr ? watch->fence.usualStatus(status) : status;
}

template <std::size_t Index>
__attribute__((no_sanitize("address"))) int thunk(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h,
                                                  Word i, Word j, Word k, Word l) {
  return forward({a, b, c, d, e, f, g, h, i, j, k, l}, hooks[Index]);
}

template <std::size_t... Index>
constexpr std::array<Forwarded, hookCapacity> thunksFor(std::index_sequence<Index...> /*unused*/) {
  return {thunk<Index>...};
}
constexpr auto thunks = thunksFor(std::make_index_sequence<hookCapacity>());

void* hookFor(const Import& given) noexcept {
  const Role role = roleOf(given.name);
  const bool isForDriver = role == Role::moduleRequest || role == Role::makePipe;
  if (role == Role::none || (isForDriver && !contains(baseName(given.importer), driverStem))) return nullptr;
  const bool isLazyExit = role == Role::suddenExit && !given.isBound;
  const Import import = isLazyExit ? Import{given.name, suddenExitNamed(given.name), true, ""} : given;
  for (std::size_t i = 0; i < std::min(hookCount.load(), hookCapacity); ++i) {
    void* const entry = reinterpret_cast<void*>(thunks[i]);
    if (entry == import.target || (import.isBound && hooks[i].target == import.target)) return entry;
  }
  const std::size_t index = hookCount++;
  if (index >= hookCapacity) return nullptr;
  Hook& hook = hooks[index];
  hook.role = role;
  if (role == Role::makePipe) answersMkfifo = true;
  if (import.isBound) {
    hook.target = import.target;
  } else {
    hook.name = import.name;
    hook.importer = import.importer;
  }
  return reinterpret_cast<void*>(thunks[index]);
}

const char* ownDirectory() noexcept {
  const FaultWatch* watch = faultWatch;
  return watch != nullptr ? watch->dumps.directory().c_str() : nullptr;
}

void leaveDirectory() noexcept {
  if (FaultWatch* watch = faultWatch) watch->dumps.leave();
}

Microseconds freshStartAt() noexcept {
  const FaultWatch* watch = faultWatch;
  return watch != nullptr ? watch->freshStartAt.load() : 0;
}

constexpr Guard ownGuard{armWatch,       drainGpu,     awaitOwnDump,    ownDirectory,
                         leaveDirectory, freshStartAt, reachesEveryWait};
constexpr Redirection ofWaits{
    [](const char* name) noexcept { return contains("c_qim", {name, 1}) && roleOf(name) != Role::none; }, hookFor};

}  // namespace

const Guard& guardOfProcess() noexcept {
  const Guard& guard = onePerProcess("guard", ownGuard);
  if (static bool isInstalled = false; &guard == &ownGuard && !std::exchange(isInstalled, true)) {
    cameLate = driverStage() != DriverStage::notStarted;
    for (SuddenExit& exit : suddenExits)
      exit.function = systemFunction(exit.name.data());  // NOLINT(bugprone-suspicious-stringview-data-usage): a literal
    redirectImports(ofWaits);
  }
  return guard;
}

GPUCHECK_DETAIL_END
