#include "evidence/process.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "support/settings.hpp"
#include "support/symbols.hpp"
#include "support/text.hpp"

namespace gpucheck::detail {
namespace {

pid_t firstPid = 0;
__attribute__((constructor(101))) void rememberPid() { firstPid = getpid(); }

/// Applies the last protect_shadow_gap in a list of AddressSanitizer options.
void applyShadowGapOption(const char* options, bool& isProtected) noexcept {
  constexpr std::string_view key = "protect_shadow_gap=";
  const std::string_view text = options != nullptr ? options : "";
  const auto at = text.rfind(key);
  if (at == std::string_view::npos) return;
  const std::string_view value = text.substr(at + key.size());
  isProtected = !startsWith(value, "0") && !startsWith(value, "false") && !startsWith(value, "no");
}

}  // namespace

std::string kernelModuleVersion() {
  std::array<char, 64> text{};
  const int file = open("/sys/module/nvidia/version", O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  const bool wasRead = read(file, text.data(), text.size() - 1) > 0;
  close(file);
  return std::string(wasRead ? trimmed(text.data()) : "");
}

bool hasDeviceNodes() noexcept { return access("/dev/nvidiactl", F_OK) == 0 || access("/dev/dxg", F_OK) == 0; }

bool isForkedAfterInit() {
  if (firstPid == 0 || firstPid == getpid()) return false;
  // Asking cuInit would start the driver in a child that merely had not yet. Only CUDA opens this device.
  const std::unique_ptr<DIR, int (*)(DIR*)> files(opendir("/proc/self/fd"), closedir);
  while (const dirent* file = files ? readdir(files.get()) : nullptr) {
    std::array<char, 64> target{};
    if (readlinkat(dirfd(files.get()), file->d_name, target.data(), target.size() - 1) > 0 &&
        std::string_view(target.data()) == "/dev/nvidia-uvm")
      return true;
  }
  return false;
}

bool isShadowGapProtected() noexcept {
  void (*asanInit)() = nullptr;
  const char* (*builtInOptions)() = nullptr;
  bool isProtected = true;
  if (!bind(RTLD_DEFAULT, "__asan_init", asanInit)) return false;
  if (bind(RTLD_DEFAULT, "__asan_default_options", builtInOptions)) applyShadowGapOption(builtInOptions(), isProtected);
  applyShadowGapOption(std::getenv("ASAN_OPTIONS"), isProtected);
  return isProtected;
}

bool launchesBlock() noexcept {
  // With dumps on, even a blocking launch can return before its fault does.
  return environmentChoice("CUDA_LAUNCH_BLOCKING", {"1"}) == 0 &&
         environmentChoice("CUDA_ENABLE_COREDUMP_ON_EXCEPTION", {"1"}) != 0;
}

}  // namespace gpucheck::detail
