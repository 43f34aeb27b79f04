// A libcuda.so.1 with one GPU, for the evidence, the fence and the preload. These variables set it up:
//
//   FAKE_VERSION     13000; before 12090 there is no log
//   FAKE_INIT        if set, the driver has not started, and this is cuInit's result
//   FAKE_CONTEXT     what the context answers; -1 for no context
//   FAKE_RETAIN      0; what retaining the primary context returns
//   FAKE_FREE_MIB, FAKE_SM, FAKE_INTEGRATED, FAKE_READS_HOST, FAKE_MPS
//   FAKE_MAPPED      if set, only that many bytes of each allocation are mapped, and the rest is reserved
//   FAKE_LOG         this thread's lines, separated by |
//   FAKE_DUMP        the file that a fault's dump is a copy of; if empty, the driver writes none
//   FAKE_DEBUGGER    if 1, dumps cannot be turned on, as under cuda-gdb
//   FAKE_SUFFIX      what the driver adds to the dump's name, as it adds .gz
//   FAKE_STATUS      700; what a fault is returned as
//   FAKE_HELD_MS     10; how long the fault is still held back after its dump
//   FAKE_LATE_MS     1; how long the context is stopped before its dump begins
//   FAKE_FAULT       store or load, which are page faults; or surface, trap or assert. Only a store or a surface's ends
//                    before its dump.
//   FAKE_LOST        if set, a fault's dump begins only on request
//   FAKE_RESUME      "told" prints whether a context is resumed after a dump; "needed" holds the fault until it is
//   FAKE_UVM         the file that stands for /dev/nvidia-uvm
//   FAKE_EARLY       if set, a fault is returned before its dump has begun, and the dump is written slowly
#include "driver.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <string>
#include <thread>

#include "module.hpp"

namespace {

constexpr int notReady = 600;
constexpr int notSupported = 801;

enum class Stage { sound, faultHeld, dumpWritten, dead };
std::atomic<Stage> stage{Stage::sound};
std::atomic<bool> started{false};
std::atomic<bool> dumpThreadIsBusy{false};
std::atomic<bool> retained{false};
std::atomic<unsigned long long> contextId{1};
int context;
int otherContext;

StandIn state;

std::mutex memoryMutex;
std::map<unsigned long long, size_t> deviceMemory;

int setting(const char* name, int otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? static_cast<int>(std::strtol(value, nullptr, 10)) : otherwise;
}

std::string text(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

const int uvm = open(text("FAKE_UVM", UVM_FILE).c_str(), O_RDONLY | O_CLOEXEC);

// What cuCoredumpSetAttributeGlobal was given. The environment overrides it.
std::atomic<bool> dumpsAreOn{false};
std::string dumpFile = "core_%t_%h_%p.nvcudmp";

std::string dumpPath() {
  std::string path = text("CUDA_COREDUMP_FILE", dumpFile.c_str());
  std::string host(256, '\0');
  gethostname(host.data(), host.size() - 1);
  const std::pair<const char*, std::string> fields[] = {
      {"%p", std::to_string(getpid())},
      {"%h", host.c_str()},
      {"%t", std::to_string(std::time(nullptr))}};  // NOLINT(readability-redundant-string-cstr)
  for (const auto& [field, value] : fields)
    if (const auto at = path.find(field); at != std::string::npos) path.replace(at, 2, value);
  return path + text("FAKE_SUFFIX", "");
}

void pause(int ms) { std::this_thread::sleep_for(std::chrono::milliseconds(ms)); }

void pauseWhile(const std::atomic<bool>& flag) {
  for (int ms = 0; flag && ms < 20'000; ++ms) pause(1);
}

/// Returns false if the guard has answered it. The system refuses it.
bool reachesModule(std::uint32_t command) {
  StandInModule::Request request{1, static_cast<std::uint32_t>(contextId), command};
  return ioctl(uvm, StandInModule::Request::kind, &request) != 0;
}

void resumeAfterDump() {
  const bool isResumed = reachesModule(StandInModule::resume);
  const std::string way = text("FAKE_RESUME", "");
  if (way == "told") std::fputs(isResumed ? "the kernels go on\n" : "the kernels stay\n", stderr);
  for (int ms = 0; way == "needed" && !isResumed && !standInModule()->wasResumed && ms < 60'000; ++ms) pause(1);
}

void writeDump() {
  const bool isEarly = stage == Stage::dead;
  pause(isEarly ? 20 : setting("FAKE_LATE_MS", 1));
  dlopen("libcudadebugger.so.1", RTLD_NOW);
  standIn()->dumpHasBegun = true;
  reachesModule(StandInModule::suspend);
  pause(40);
  if (const char* dump = std::getenv("FAKE_DUMP")) {
    std::ofstream file(dumpPath());
    pause(isEarly ? 20 : 0);
    file << std::ifstream(dump).rdbuf();
  }
  resumeAfterDump();
  if (!isEarly) stage = Stage::dumpWritten;
  pause(setting("FAKE_HELD_MS", 10));
  stage = Stage::dead;
  pause(100);
  dumpThreadIsBusy = false;
}

void fault() {
  const char* dump = std::getenv("FAKE_DUMP");
  if (setting("CUDA_ENABLE_COREDUMP_ON_EXCEPTION", dumpsAreOn ? 1 : 0) == 0 || (dump != nullptr && *dump == '\0')) {
    stage = Stage::dead;
    return;
  }
  stage = setting("FAKE_EARLY", 0) != 0 ? Stage::dead : Stage::faultHeld;
  const std::string kind = text("FAKE_FAULT", "store");
  standInModule()->pausedAnswers = INT32_MAX;
  (kind == "assert" ? standInModule()->pausedSession : standInModule()->faultedSession) =
      static_cast<std::uint32_t>(contextId);
  if (kind == "store" || kind == "load") standInModule()->notePageFault(1);
  pause(3);
  if (setting("FAKE_LOST", 0) == 0) {
    dumpThreadIsBusy = true;
    std::thread(writeDump).detach();
  }
  while (kind != "store" && kind != "surface" && stage == Stage::faultHeld) pause(1);
}

std::string requestPipe;

bool takesRequests = false;

bool listenForRequests() {
  unlink(requestPipe.c_str());
  if (mkfifo(requestPipe.c_str(), 0600) != 0) return false;
  std::thread([pipe = open(requestPipe.c_str(), O_RDONLY | O_CLOEXEC)] {
    if (char request = 0; read(pipe, &request, 1) != 1) return;
    writeDump();
    state.kernelRuns = false;
  }).detach();
  return true;
}

/// Does nothing for a context that is made already.
bool makeContext() {
  static std::atomic<unsigned long long> made{0};
  if (made.exchange(contextId) == contextId) return true;
  reachesModule(StandInModule::opening);
  return !takesRequests || listenForRequests();
}

int health() { return stage == Stage::dead ? setting("FAKE_STATUS", 700) : 0; }

/// Where the real driver would hang or crash.
void refuse(bool condition, const char* what) {
  if (!condition) return;
  std::fprintf(stderr, "the stand-in driver: %s\n", what);
  _exit(99);
}

int destroyContext() {
  refuse(stage == Stage::faultHeld || dumpThreadIsBusy, "deadlock");
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter, readability-non-const-parameter)
extern "C" {

StandIn* standIn() {
  state.fault = fault;
  state.killContext = [] { stage = Stage::dead; };
  state.reviveContext = [] { stage = Stage::sound, ++contextId; };
  return &state;
}

int cuInit(unsigned) {
  if (!started.exchange(true)) std::atexit([] { refuse(dumpThreadIsBusy, "exit while the dump's thread is busy"); });
  return setting("FAKE_INIT", 0);
}
int cuDriverGetVersion(int* version) { return *version = setting("FAKE_VERSION", 13000), 0; }

/// A program that locates faults starts the driver itself.
int cuDeviceGetCount(int* count) {
  const bool runs = std::getenv("FAKE_INIT") == nullptr && (started || std::getenv("FAKE_DUMP") == nullptr);
  *count = runs ? 1 : 0;
  return runs ? 0 : 3;
}

int cuDeviceGetName(char* name, int size, int) { return std::snprintf(name, static_cast<size_t>(size), "Stand-in"), 0; }
int cuDeviceGetPCIBusId(char* id, int size, int) { return std::snprintf(id, static_cast<size_t>(size), "0:1:0"), 0; }

int cuDeviceGetAttribute(int* value, int attribute, int) {
  const int sm = setting("FAKE_SM", 90);
  switch (attribute) {
    case 16: *value = StandInModule::smCount; break;
    case 18: *value = setting("FAKE_INTEGRATED", 0); break;
    case 75: *value = sm / 10; break;
    case 76: *value = sm % 10; break;
    case 88: *value = setting("FAKE_READS_HOST", 0); break;
    case 97: *value = 232448; break;
    case 133: *value = setting("FAKE_MPS", 0); break;
    default: *value = 0;
  }
  return 0;
}

int cuMemGetInfo_v2(size_t* free, size_t* total) {
  *free = static_cast<size_t>(setting("FAKE_FREE_MIB", 70000)) << 20U;
  *total = size_t{80} << 30U;
  return setting("FAKE_CONTEXT", health());
}

int cuLogsCurrent(unsigned* position, unsigned) { return *position = 0, 0; }
int cuLogsDumpToMemory(unsigned*, char* buffer, size_t* size, unsigned) {
  if (setting("FAKE_VERSION", 13000) < 12090) return notSupported;
  const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  std::istringstream lines(text("FAKE_LOG", ""));
  size_t used = 0;
  for (std::string line; std::getline(lines, line, '|');)
    used +=
        static_cast<size_t>(std::snprintf(buffer + used, *size - used, "[00:%02ld:%02ld.%03ld][%lu][CUDA][E] %s\n",
                                          now / 60000 % 60, now / 1000 % 60, now % 1000, pthread_self(), line.c_str()));
  *size = used;
  return 0;
}

int cuCtxGetCurrent(void** current) {
  const bool exists = setting("FAKE_CONTEXT", 0) >= 0 && (retained || std::getenv("FAKE_DUMP") == nullptr);
  int* const chosen = state.isOnOtherContext ? &otherContext : &context;
  return *current = exists ? chosen : nullptr, 0;
}
int cuCtxGetDevice(int* device) { return *device = 0; }
int cuCtxGetId(void*, unsigned long long* id) { return *id = contextId, 0; }
int cuCtxPushCurrent_v2(void*) { return 0; }
int cuCtxPopCurrent_v2(void**) { return 0; }
int cuCtxRecordEvent(void*, void*) { return ++standIn()->eventsRecorded, health(); }
int cuDevicePrimaryCtxGetState(int, unsigned*, int* isActive) { return *isActive = state.primaryIsActive ? 1 : 0, 0; }
int cuDevicePrimaryCtxRetain(void** primary, int) {
  if (!makeContext()) return 46;
  return retained = true, *primary = &context, setting("FAKE_RETAIN", 0);
}
int cuDevicePrimaryCtxRelease_v2(int) { return destroyContext(); }
int cuDevicePrimaryCtxReset_v2(int) { return destroyContext(); }
int cuCoredumpSetAttributeGlobal(int attribute, void* value, size_t*) {
  const int version = setting("FAKE_VERSION", 13000);
  if (version < 12010 || (attribute == 7 && version < 12050)) return 1;
  if (setting("FAKE_DEBUGGER", 0) != 0) return 801;
  if (attribute == 1) dumpsAreOn = *static_cast<bool*>(value);
  if (attribute == 2) state.abortsAfterDump = *static_cast<bool*>(value);
  if (attribute == 3) state.dumpIsLight = *static_cast<bool*>(value);
  if (attribute == 4) takesRequests = *static_cast<bool*>(value);
  if (attribute == 6) requestPipe = static_cast<const char*>(value);
  if (attribute == 5) dumpFile = static_cast<const char*>(value);
  if (attribute == 7) {
    state.abortsAfterDump = (*static_cast<unsigned*>(value) & 0x10U) == 0;
    state.dumpIsLight = (*static_cast<unsigned*>(value) & 0x2U) != 0;
  }
  return 0;
}

int cuThreadExchangeStreamCaptureMode(int*) { return 0; }
int cuStreamCreateWithPriority(void** stream, unsigned, int) { return *stream = &context, health(); }
int cuSurfObjectCreate(unsigned long long* surface, const void*) { return *surface = 1, health(); }
int cuStreamGetCaptureInfo_v2(void* stream, int* status, unsigned long long* id) {
  if (state.faultsAtCaptureQuery.exchange(false)) stage = Stage::dead;
  if (health() != 0) return health();
  const unsigned long long capture =
      state.captureOfStream != nullptr ? state.captureOfStream(stream) : static_cast<unsigned>(state.isCapturing);
  if (id != nullptr) *id = capture;
  return *status = capture != 0 ? 1 : 0, 0;
}
int cuStreamGetId(void* stream, unsigned long long* id) {
  if (state.idOfStream == nullptr)
    return *id = reinterpret_cast<std::uintptr_t>(stream) + (state.isOnOtherContext ? 1 : 0), 0;
  refuse(state.captureOfStream(stream) != 0, "a question has broken a capture");
  return *id = state.idOfStream(stream), 0;
}
int cuStreamGetCtx(void*, void** owner) { return cuCtxGetCurrent(owner); }
int cuLaunchKernelEx(const void*, void*, void**, void**) { return health(); }
int cuLaunchHostFunc(void*, void (*function)(void*), void* data) {
  if (const int status = health()) return status;
  return function(data), 0;
}
int cuStreamAddCallback(void* stream, void (*callback)(void*, int, void*), void* data, unsigned) {
  return callback(stream, health(), data), 0;
}
int cuDeviceGetMemPool(void** pool, int) { return *pool = &state, 0; }
int cuMemPoolGetAttribute(void*, int, unsigned long long* bytes) { return *bytes = state.poolBytes, 0; }
int cuEventCreate(void** event, unsigned) { return *event = &context, health(); }
int cuEventRecord(void*, void*) { return ++standIn()->eventsRecorded, health(); }
int cuEventQuery(void*) { return health(); }
int cuEventDestroy_v2(void*) { return 0; }

/// Takes the lowest free addresses, in a range that the host does not map.
int cuMemAlloc_v2(unsigned long long* address, size_t size) {
  const std::lock_guard lock(memoryMutex);
  size_t used = 0;
  for (const auto& [start, length] : deviceMemory) used += length;
  if (size > (size_t{80} << 30U) - used) return 2;
  *address = 0x2000'0000'0000;
  for (const auto& [start, length] : deviceMemory)
    if (*address + size > start) *address = (start + length + 511) / 512 * 512;
  deviceMemory[*address] = size;
  return health();
}

int cuMemFree_v2(unsigned long long address) {
  const std::lock_guard lock(memoryMutex);
  return deviceMemory.erase(address) == 1 ? 0 : 1;
}

int cuPointerGetAttributes(unsigned count, int* attributes, void** answers, unsigned long long address) {
  pauseWhile(state.isLocked);
  const std::lock_guard lock(memoryMutex);
  auto range = deviceMemory.upper_bound(address);
  if (range == deviceMemory.begin()) return 0;
  --range;
  const int mapped = setting("FAKE_MAPPED", 0);
  if (address - range->first >= (mapped != 0 ? static_cast<size_t>(mapped) : range->second)) return 0;
  for (unsigned i = 0; i < count; ++i) {
    if (attributes[i] == 2) *static_cast<unsigned*>(answers[i]) = 2;
    if (attributes[i] == 11) *static_cast<unsigned long long*>(answers[i]) = range->first;
    if (attributes[i] == 12) *static_cast<size_t*>(answers[i]) = range->second;
  }
  return 0;
}

/// No PTX is valid. The first option is taken for the error log.
int cuModuleLoadDataEx(void**, const char* image, unsigned options, int*, char** values) {
  if (options != 0) std::snprintf(values[0], 100, "error: unknown symbol '%s'", image);
  return ++standIn()->compilations, 218;
}

int cuKernelGetName(const char** symbol, const StandIn::Kernel* kernel) { return *symbol = kernel->symbol, 0; }
int cuKernelGetParamInfo(const StandIn::Kernel* kernel, size_t index, size_t* offset, size_t* size) {
  if (health() != 0 || index >= kernel->parameterSizes.size()) return health() != 0 ? health() : 1;
  *offset = *size = 0;
  for (size_t i = 0; i <= index; ++i) {
    const size_t alignment = std::min<size_t>(kernel->parameterSizes[i], 8);
    *offset = (*offset + *size + alignment - 1) / alignment * alignment;
    *size = kernel->parameterSizes[i];
  }
  return 0;
}

int cuCtxSynchronize() { return ++state.questions, pauseWhile(state.kernelRuns), health(); }
int cuStreamQuery(void* stream) {
  ++state.questions;
  pauseWhile(state.isLocked);
  return state.kernelRuns && (stream == nullptr || stream != state.idleStream) ? notReady : health();
}
int cuStreamSynchronize(void*) { return health(); }
int cuStreamQuery_ptsz(void*) { return health(); }
int cuEventSynchronize(void*) { return health(); }
int cuMemcpyDtoH_v2(void*, unsigned long long, size_t) { return health(); }
int cuMemcpyDtoHAsync_v2(void*, unsigned long long, size_t, void*) { return health(); }

int cuGetProcAddress_v2(const char* name, void** function, int, unsigned long long, int*) {
  const std::pair<const char*, void*> known[] = {
      {"cuCtxSynchronize", reinterpret_cast<void*>(cuCtxSynchronize)},
      {"cuMemcpyDtoH", reinterpret_cast<void*>(cuMemcpyDtoH_v2)},
      {"cuDevicePrimaryCtxReset", reinterpret_cast<void*>(cuDevicePrimaryCtxReset_v2)},
      {"cuGetProcAddress", reinterpret_cast<void*>(cuGetProcAddress_v2)}};
  *function = nullptr;
  for (const auto& [symbol, address] : known)
    if (std::strcmp(name, symbol) == 0) *function = address;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter, readability-non-const-parameter)
