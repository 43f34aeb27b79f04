#include "platform/optional/dump_files.hpp"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <system_error>

#include "platform/files.hpp"
#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN

InputFile::InputFile(const std::string& path) : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) throw std::runtime_error(std::strerror(errno));
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor_);
    throw std::runtime_error("not a regular file");
  }
  size_ = static_cast<std::uint64_t>(status.st_size);
}

InputFile::~InputFile() { close(descriptor_); }

void InputFile::read(void* into, std::uint64_t offset, std::uint64_t size) const {
  for (std::uint64_t done = 0; done < size;) {
    const ssize_t got =
        pread(descriptor_, static_cast<char*>(into) + done, size - done, static_cast<off_t>(offset + done));
    if (got == 0) throw std::runtime_error("the file shrank while it was being read");
    if (got < 0 && errno != EINTR) throw std::runtime_error(std::strerror(errno));
    done += static_cast<std::uint64_t>(std::max<ssize_t>(got, 0));
  }
}

std::string makePrivateDirectory(const std::string& prefix) {
  std::string path = prefix + "XXXXXX";
  if (mkdtemp(path.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(),
                            "cannot make a directory for dumps in " + path.substr(0, path.rfind('/')));
  return path;
}

std::string absolutePath(const std::string& path) {
  const std::unique_ptr<char, void (*)(void*)> resolved(realpath(path.c_str(), nullptr), std::free);
  return resolved ? resolved.get() : path;
}

std::vector<std::string> filesMatching(const std::string& pattern, Microseconds since) {
  glob_t matches{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&matches, globfree);
  if (glob(pattern.c_str(), GLOB_BRACE, nullptr, &matches) != 0) return {};
  std::multimap<Microseconds, std::string> byAge;
  for (std::size_t i = 0; i < matches.gl_pathc; ++i) {
    struct stat file{};
    if (stat(matches.gl_pathv[i], &file) == 0 && S_ISREG(file.st_mode))
      byAge.emplace(file.st_mtim.tv_sec * oneSecond + file.st_mtim.tv_nsec / 1000, matches.gl_pathv[i]);
  }
  std::vector<std::string> files;
  for (auto file = byAge.lower_bound(since); file != byAge.end(); ++file)
    if (std::find(files.begin(), files.end(), file->second) == files.end()) files.push_back(file->second);
  return files;
}

bool isBeingDebugged() {
  const std::string status = startOfFile("/proc/self/status");
  return contains(status, "TracerPid:") && !contains(status, "TracerPid:\t0\n");
}

bool isOpenInProcess(const std::string& path) {
  const std::vector<std::string> open = filesMatching("/proc/self/fd/*", 0);
  const std::string wanted = absolutePath(path);
  return std::any_of(open.begin(), open.end(), [&](const std::string& link) { return absolutePath(link) == wanted; });
}

bool isSpecialFile(const std::string& path) noexcept {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 && !S_ISREG(file.st_mode);
}

bool isWritable(const std::string& path) noexcept { return access(path.c_str(), W_OK) == 0; }

void removePath(const char* path) noexcept { std::remove(path); }

GPUCHECK_DETAIL_END
