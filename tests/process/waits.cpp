// Usage: waits WAY. Meets a held fault of the stand-in driver in one of the ways that programs wait, and prints what
// the wait gave. Also built as a plugin, whose entry is `play`.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <gpucheck/gpucheck.hpp>
#include <string>
#include <thread>

#include "../stand_in/driver.hpp"

using gpucheck::DriverStatus;

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
extern "C" {
DriverStatus cuInit(unsigned flags);
DriverStatus cuSurfObjectCreate(unsigned long long* surface, const void* resource);
DriverStatus cuStreamSynchronize(void* stream);
DriverStatus cuStreamQuery_ptsz(void* stream);
DriverStatus cuEventSynchronize(void* event);
DriverStatus cuMemcpyDtoHAsync_v2(void* to, unsigned long long from, std::size_t bytes, void* stream);
DriverStatus cuLaunchKernelEx(const void* configuration, void* kernel, void** arguments, void** extra);
DriverStatus cuLaunchHostFunc(void* stream, void (*function)(void*), void* data);
DriverStatus cuStreamAddCallback(void* stream, void (*callback)(void*, int, void*), void* data, unsigned flags);
DriverStatus cuDevicePrimaryCtxRetain(void** context, int device);
DriverStatus cuDevicePrimaryCtxRelease_v2(int device);
}
// NOLINTEND(readability-identifier-naming)

namespace {

using Call = DriverStatus (*)(int, int, int);
void* driver() { return dlopen("libcuda.so.1", RTLD_NOW); }

/// As the runtime finds a function.
Call procedure(const char* name) {
  using Getter = int (*)(const char*, void*, int, unsigned long long, int*);
  auto get = reinterpret_cast<Getter>(dlsym(driver(), "cuGetProcAddress_v2"));
  get("cuGetProcAddress", static_cast<void*>(&get), 13000, 0, nullptr);
  Call call = nullptr;
  get(name, static_cast<void*>(&call), 13000, 0, nullptr);
  return call;
}

void callBack(const std::string& way) {
  static char text[] = "called";
  if (way == "host-function") cuLaunchHostFunc(nullptr, [](void* data) { std::puts(static_cast<char*>(data)); }, text);
  if (way == "stream-callback")
    cuStreamAddCallback(
        nullptr, [](void*, int status, void* data) { std::printf("%s with %d\n", static_cast<char*>(data), status); },
        text, 0);
}

__attribute__((no_sanitize("undefined"))) DriverStatus waitBy(const std::string& way) {
  if (way == "import") return cuStreamSynchronize(nullptr);
  if (way == "poll") return cuStreamQuery_ptsz(nullptr);
  if (way == "event") return cuEventSynchronize(nullptr);
  if (way == "dlsym") return reinterpret_cast<Call>(dlsym(driver(), "cuCtxSynchronize"))(0, 0, 0);
  if (way == "copy") return procedure("cuMemcpyDtoH")(0, 0, 0);
  if (way == "reset") return procedure("cuDevicePrimaryCtxReset")(0, 0, 0);
  if (way == "release") return cuDevicePrimaryCtxRelease_v2(0);
  if (way == "launch") return cuLaunchKernelEx(nullptr, nullptr, nullptr, nullptr);
  if (way == "queue") return cuMemcpyDtoHAsync_v2(nullptr, 0, 0, nullptr);
  if (way == "_exit" && !GPUCHECK_WARN(cuStreamSynchronize(nullptr))) std::_Exit(4);
  if (way == "abort") std::abort();
  if (way == "exit") std::exit(0);
  if (way == "exit-on-thread") std::thread([] { std::exit(0); }).join();
  return procedure("cuCtxSynchronize")(0, 0, 0);
}

/// None of these waits or ends a context, whatever its arguments are called.
int healthyCalls() {
  void* afterDeviceReset = nullptr;
  void* outSynchronize = nullptr;
  GPUCHECK_WARN(cuMemcpyDtoHAsync_v2(outSynchronize, 0, 0, afterDeviceReset));
  gpucheck::nothingIfOk<gpucheck::Warn>(cuDevicePrimaryCtxRetain(&afterDeviceReset, 0));
  GPUCHECK_WARN(cuDevicePrimaryCtxRelease_v2(0));
  return std::printf("%d fences\n", standIn()->eventsRecorded.load()) > 0 ? 0 : 1;
}

}  // namespace

extern "C" int play(const char* way) {
  void* context = nullptr;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  if (way == std::string("healthy")) return healthyCalls();
  if (unsigned long long surface = 0; way == std::string("with-surface")) cuSurfObjectCreate(&surface, nullptr);
  callBack(way);
  GPUCHECK(cuStreamSynchronize(nullptr));
  standIn()->fault();
  callBack(way);
  const DriverStatus status = waitBy(way);
  std::printf("%d\n", static_cast<int>(status));
  // Without the guard, a normal exit would meet the dump's thread.
  if (way == std::string("then-leave")) std::_Exit(std::fflush(stdout));
  return GPUCHECK_WARN(status) ? 0 : 3;
}

int main(int argc, char** argv) { return argc == 2 ? play(argv[1]) : 2; }
