#include "platform/optional/dump_files.hpp"

#include <fcntl.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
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

FileLock::FileLock(void* mapping) noexcept : mapping_(mapping), process_(getpid()) {}

FileLock::~FileLock() {
  if (isHeld()) munmap(mapping_, 1);
}

bool FileLock::isHeld() const noexcept { return mapping_ != nullptr && process_ == getpid(); }

std::optional<FileLock> FileLock::tryToTake(const std::string& path, bool mayCreate) noexcept {
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | (mayCreate ? O_CREAT : 0), S_IRUSR | S_IWUSR);
  if (file < 0) return std::nullopt;
  // The last holder may have removed the file since it was opened. A mapping keeps the file open, and so locked.
  struct stat status{};
  const bool isTaken = flock(file, LOCK_EX | LOCK_NB) == 0 && fstat(file, &status) == 0 && status.st_nlink != 0;
  void* const mapping = isTaken ? mmap(nullptr, 1, PROT_NONE, MAP_SHARED, file, 0) : MAP_FAILED;
  const int error = errno;
  close(file);
  errno = error;
  if (mapping == MAP_FAILED) return std::nullopt;
  madvise(mapping, 1, MADV_DONTFORK);
  return FileLock(mapping);
}

std::string makePrivateDirectory(const std::string& prefix) {
  std::string path = prefix + "XXXXXX";
  if (mkdtemp(path.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(),
                            "cannot make a directory for dumps in " + path.substr(0, path.rfind('/')));
  return path;
}

bool isOwnDirectory(const std::string& path) noexcept {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

std::string absolutePath(const std::string& path) {
  const std::unique_ptr<char, void (*)(void*)> resolved(realpath(path.c_str(), nullptr), std::free);
  return resolved ? resolved.get() : path;
}

std::vector<DatedFile> filesMatching(const std::string& pattern, Microseconds since) {
  glob_t matches{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&matches, globfree);
  if (glob(pattern.c_str(), GLOB_BRACE, nullptr, &matches) != 0) return {};
  std::vector<DatedFile> files;
  for (std::size_t i = 0; i < matches.gl_pathc; ++i) {
    struct stat file{};
    if (stat(matches.gl_pathv[i], &file) != 0 || !S_ISREG(file.st_mode)) continue;
    const DatedFile found{matches.gl_pathv[i], file.st_mtim.tv_sec * oneSecond + file.st_mtim.tv_nsec / 1000};
    const auto isTheSame = [&](const DatedFile& other) { return other.path == found.path; };
    if (found.writtenAt >= since && std::none_of(files.begin(), files.end(), isTheSame)) files.push_back(found);
  }
  std::sort(files.begin(), files.end(), [](const auto& a, const auto& b) { return a.writtenAt < b.writtenAt; });
  return files;
}

std::string literalPattern(std::string_view text) {
  std::string pattern;
  for (const char c : text) pattern.append(contains("*?[{},\\", {&c, 1}) ? "\\" : "").push_back(c);
  return pattern;
}

bool isBeingDebugged() {
  const std::string status = startOfFile("/proc/self/status");
  return contains(status, "TracerPid:") && !contains(status, "TracerPid:\t0\n");
}

std::vector<OpenFile> openFiles() {
  std::vector<OpenFile> files;
  for (const std::string& name : namesIn("/proc/self/fd"))
    if (isDigit(name.front())) files.push_back({std::stoi(name), absolutePath("/proc/self/fd/" + name)});
  return files;
}

bool isOpenInProcess(const std::string& path) {
  const std::vector<OpenFile> open = openFiles();
  const std::string wanted = absolutePath(path);
  return std::any_of(open.begin(), open.end(), [&](const OpenFile& file) { return file.path == wanted; });
}

void writeFile(const std::string& path, const std::string& text) noexcept {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "we"), std::fclose);
  if (file) std::fputs(text.c_str(), file.get());
}

void renameFile(const std::string& from, const std::string& to) noexcept { std::rename(from.c_str(), to.c_str()); }

void removePath(const std::string& path) noexcept { std::remove(path.c_str()); }

GPUCHECK_DETAIL_END
