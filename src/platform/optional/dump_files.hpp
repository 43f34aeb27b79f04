// What the locator does with files.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/clock.hpp"

GPUCHECK_DETAIL_BEGIN

/// A regular file, open for reading. Everything here throws std::runtime_error with the reason.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  [[nodiscard]] int descriptor() const noexcept { return descriptor_; }
  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
  void read(void* into, std::uint64_t offset, std::uint64_t size) const;

 private:
  int descriptor_;
  std::uint64_t size_ = 0;
};

/// A lock on a file, which ends with the process or at an exec. It needs no descriptor, so a program that closes all of
/// those keeps it, and a forked child does not inherit it.
class FileLock {
 public:
  /// Empty if another process holds the lock, or the file is not there. errno then says which.
  static std::optional<FileLock> tryToTake(const std::string& path, bool mayCreate) noexcept;

  FileLock(FileLock&& other) noexcept : mapping_(std::exchange(other.mapping_, nullptr)), process_(other.process_) {}
  FileLock& operator=(FileLock&& other) noexcept {
    std::swap(mapping_, other.mapping_);
    std::swap(process_, other.process_);
    return *this;
  }
  ~FileLock();

  /// False in a forked child.
  [[nodiscard]] bool isHeld() const noexcept;

 private:
  explicit FileLock(void* mapping) noexcept;

  void* mapping_;
  int process_;
};

/// Makes a directory that only this user can read, whose path is `prefix` and a few random letters.
std::string makePrivateDirectory(const std::string& prefix);
/// Whether it is a directory of this user's, and no link to one.
bool isOwnDirectory(const std::string& path) noexcept;
std::string absolutePath(const std::string& path);

struct DatedFile {
  std::string path;
  Microseconds writtenAt;
};

/// The regular files that match a shell pattern and were last written at `since` or later, oldest first.
std::vector<DatedFile> filesMatching(const std::string& pattern, Microseconds since);
/// The shell pattern that matches just this text.
std::string literalPattern(std::string_view text);

bool isBeingDebugged();

struct OpenFile {
  int descriptor;
  std::string path;
};

std::vector<OpenFile> openFiles();
bool isOpenInProcess(const std::string& path);

/// Replaces a file's contents. The file is made if it is not there.
void writeFile(const std::string& path, const std::string& text) noexcept;
void renameFile(const std::string& from, const std::string& to) noexcept;
/// Removes a file, or a directory that is empty.
void removePath(const std::string& path) noexcept;

GPUCHECK_DETAIL_END
