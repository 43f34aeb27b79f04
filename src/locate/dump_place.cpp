#include "locate/dump_place.hpp"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <system_error>
#include <tuple>

#include "locate/dump.hpp"
#include "support/text.hpp"

namespace gpucheck::detail {
namespace {

constexpr const char* enableVariable = "CUDA_ENABLE_COREDUMP_ON_EXCEPTION";
constexpr const char* fileVariable = "CUDA_COREDUMP_FILE";
constexpr const char* directoryPrefix = "/gpucheck-dumps-";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string makePrivateDirectory() {
  const std::string parent = variable("TMPDIR");
  std::string path = std::filesystem::absolute(parent.empty() ? "/tmp" : parent).string() + directoryPrefix + "XXXXXX";
  if (mkdtemp(path.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(),
                            "cannot make a directory for dumps in " + path.substr(0, path.rfind('/')));
  return path;
}

std::string globFor(std::string_view pattern, pid_t process) {
  std::string result;
  while (!pattern.empty()) {
    const bool isField = startsWith(pattern, "%p") || startsWith(pattern, "%h") || startsWith(pattern, "%t");
    if (isField) {
      result += pattern[1] == 'p' && process != DumpPlace::anyProcess ? std::to_string(process) : "*";
    } else {
      if (contains("*?[\\", pattern.substr(0, 1))) result += '\\';
      result += pattern[0];
    }
    pattern.remove_prefix(isField ? 2 : 1);
  }
  return result;
}

}  // namespace

DumpPlace::DumpPlace(bool keep)
    : pattern_(variable(fileVariable)),
      flags_(
          "skip_nonrelocated_elf_images,skip_global_memory,skip_shared_memory,skip_local_memory,"
          "skip_constbank_memory,skip_abort"),
      keep_(keep),
      owner_(getpid()) {
  clock_gettime(CLOCK_REALTIME_COARSE, &since_);  // the clock that stamps files
  const std::string enabled = variable(enableVariable);
  if (enabled == "0") throw std::runtime_error(std::string(enableVariable) + "=0 forbids dumps");
  const bool isInherited = contains(pattern_, directoryPrefix);  // from a parent that locates faults too
  if (isInherited || (pattern_.empty() && enabled.empty())) {
    directory_ = makePrivateDirectory();
    pattern_ = directory_ + "/%p.core";
    return;
  }
  // The user wants dumps of their own: they get as much in them as without gpucheck, and keep them.
  keep_ = true;
  if (!enabled.empty()) flags_ = "skip_abort";
  if (pattern_.empty()) pattern_ = "core_%t_%h_%p.nvcudmp";
}

void DumpPlace::exportToEnvironment() const {
  setenv(enableVariable, "1", variable(enableVariable).empty() ? 1 : 0);
  setenv("CUDA_COREDUMP_GENERATION_FLAGS", flags_.c_str(), 0);
  setenv(fileVariable, pattern_.c_str(), 1);
}

std::vector<std::string> DumpPlace::dumpsOf(pid_t process) const {
  glob_t matches{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&matches, globfree);
  std::vector<std::string> dumps;
  if (glob(globFor(pattern_, process).c_str(), 0, nullptr, &matches) != 0) return dumps;
  for (std::size_t i = 0; i < matches.gl_pathc; ++i) {
    struct stat file{};
    // The user's path may still hold the dump of an earlier run.
    if (stat(matches.gl_pathv[i], &file) == 0 && S_ISREG(file.st_mode) &&
        (!directory_.empty() ||
         std::tie(file.st_mtim.tv_sec, file.st_mtim.tv_nsec) >= std::tie(since_.tv_sec, since_.tv_nsec)))
      dumps.emplace_back(matches.gl_pathv[i]);
  }
  return dumps;
}

Fault DumpPlace::take(const std::string& path) const {
  const std::unique_ptr<const char, int (*)(const char*)> removal(keep_ ? nullptr : path.c_str(), unlink);
  Fault fault = readDump(path);
  if (keep_) fault.dumpPath = path;
  return fault;
}

void DumpPlace::cleanUp() const noexcept try {
  if (directory_.empty() || getpid() != owner_) return;
  if (!keep_)
    for (const std::string& path : dumpsOf(anyProcess)) unlink(path.c_str());
  rmdir(directory_.c_str());
} catch (const std::bad_alloc&) {
  rmdir(directory_.c_str());
}

}  // namespace gpucheck::detail
