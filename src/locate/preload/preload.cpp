// Loaded into the programs that `gpucheck-locate -- COMMAND` runs, to guard their waits. It has a hidden C++ runtime of
// its own, since the program may need another than the system's.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "locate/dump/dump_directory.cpp"
#include "locate/dump/dump_file.cpp"
#include "locate/dump/dump_settings.cpp"
#include "locate/dump/finding.cpp"
#include "locate/fence/fence.cpp"
#include "locate/fence/guard.cpp"
#include "locate/fence/own_dumps.cpp"
#include "locate/fence/sm_errors.cpp"
#include "locate/fence/watch.cpp"
#include "platform/optional/dump_files.cpp"
#include "platform/optional/imports.cpp"
#include "platform/optional/page_faults.cpp"
#include "platform/posix/files.cpp"
#include "platform/posix/helper.cpp"
#include "platform/posix/process.cpp"
#include "status/functions.cpp"
// NOLINTEND(bugprone-suspicious-include)

// Standing in for dlsym reaches modules whose constructors start CUDA, too.
extern "C" __attribute__((visibility("default"))) void* dlsym(void* handle, const char* name) noexcept {
  return gpucheck::detail::gpucheckRedirectingDlsym(handle, name);
}

GPUCHECK_DETAIL_BEGIN
namespace {

/// The directory is gone if the command has ended, and is not there on a node with a TMPDIR of its own. Nobody would
/// read a dump then.
const char* commandsJob() noexcept {
  const char* job = findVariable(jobVariable);
  return job != nullptr && fileExists(job) ? job : nullptr;
}

constexpr GuardClient command{
    commandsJob, []() noexcept { return environmentChoice("GPUCHECK_LOCATE_KEEP", {"1", "on", "true", "yes"}) >= 0; },
    [](const char* reason) noexcept {
      std::fprintf(stderr, "gpucheck-locate: faults of process %d cannot be located: %s\n", processId(), reason);
    },
    []() noexcept { return false; }};

__attribute__((constructor)) void start() { guardOfProcess().arm(command); }

}  // namespace
GPUCHECK_DETAIL_END
