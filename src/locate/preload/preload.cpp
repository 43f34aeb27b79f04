// Loaded into the programs that `gpucheck-locate -- COMMAND` runs, to guard their waits. It has a hidden C++ runtime of
// its own, since the program may need another than the system's.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "locate/dump/dump_pattern.cpp"
#include "locate/fence/fence.cpp"
#include "locate/fence/guard.cpp"
#include "platform/files.cpp"
#include "platform/helper.cpp"
#include "platform/optional/dump_files.cpp"
#include "platform/optional/imports.cpp"
#include "platform/process.cpp"
#include "status/functions.cpp"
// NOLINTEND(bugprone-suspicious-include)

// Standing in for dlsym reaches modules whose constructors start CUDA, too.
extern "C" __attribute__((visibility("default"))) void* dlsym(void* handle, const char* name) noexcept {
  return gpucheck::detail::gpucheckRedirectingDlsym(handle, name);
}

__attribute__((constructor)) static void start() { gpucheck::detail::guardOfProcess().arm(nullptr, nullptr); }
