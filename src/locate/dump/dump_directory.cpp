#include "locate/dump/dump_directory.hpp"

#include <cerrno>
#include <cstdlib>
#include <optional>
#include <system_error>

#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

std::string lockFileOf(const std::string& directory) { return directory + "/lock"; }
std::string faultMarkOf(const std::string& job) { return job + "/faulted"; }

std::string temporaryDirectory() {
  const std::string chosen = variable("TMPDIR").empty() ? "/tmp" : absolutePath(std::string(variable("TMPDIR")));
  return contains(chosen, "%") ? "/tmp" : chosen;  // the driver would take it for a field of the file's name
}

/// It has the host's name, since a lock on a shared file system may not be seen from another host.
std::string jobPrefix() { return "gpucheck-dumps-" + hostName() + "."; }

LockedDirectory makeLockedDirectory(const std::string& prefix) {
  // Until it is locked, another process may clear a new directory as one that was left behind.
  for (int attempt = 1;; ++attempt) {
    std::string path = makePrivateDirectory(prefix);
    if (std::optional<FileLock> lock = FileLock::tryToTake(lockFileOf(path), true)) return {path, std::move(*lock)};
    const int error = errno;
    removePath(lockFileOf(path));
    removePath(path);
    if (attempt == 5) throw std::system_error(error, std::generic_category(), "cannot lock a file in " + path);
  }
}

/// Runs `empty` and removes the directory, if its owner is gone. One with kept dumps stays, without its lock file.
void clearIfEnded(const std::string& directory, const std::function<void()>& empty) {
  if (!isOwnDirectory(directory)) return;
  const std::optional<FileLock> lock = FileLock::tryToTake(lockFileOf(directory), false);
  if (!lock && fileExists(lockFileOf(directory).c_str())) return;
  empty();
  if (lock) removePath(lockFileOf(directory));
  removePath(directory);
}

}  // namespace

LockedDirectory makeJobDirectory() { return makeLockedDirectory(temporaryDirectory() + "/" + jobPrefix()); }

LockedDirectory makeProcessDirectory(const std::string& job) {
  return makeLockedDirectory(job + "/process-" + std::to_string(processId()) + "-");
}

DumpRecord DumpRecord::of(const std::string& process) {
  const std::string file = startOfFile(lockFileOf(process), 65536);
  std::string_view text = file;
  const bool keeps = takeUntil(text, '\n') == "keep";
  const Microseconds since = std::strtoll(std::string(takeUntil(text, '\n')).c_str(), nullptr, 10);
  return {keeps, since, std::string(text)};
}

void DumpRecord::save(const std::string& process) const {
  writeFile(lockFileOf(process), (keepsDumps ? "keep\n" : "remove\n") + std::to_string(unreadSince) + "\n" + pattern);
}

void readDumpsOf(const std::string& process, bool keep, const DumpReader& read) {
  DumpRecord record = DumpRecord::of(process);
  record.keepsDumps = record.keepsDumps || keep;
  for (const DatedFile& dump : filesMatching(record.pattern, record.unreadSince)) {
    read(dump, record.keepsDumps);
    if (record.keepsDumps) {
      record.unreadSince = dump.writtenAt + 1;
      record.save(process);
    } else {
      removePath(dump.path);
    }
  }
}

void clearProcess(const std::string& process, const DumpReader& read) {
  clearIfEnded(process, [&] {
    readDumpsOf(process, false, read);
    removePath(process + requestedDumpName);
  });
}

void clearProcesses(const std::string& job, const DumpReader& read) {
  for (const std::string& name : namesIn(job))
    if (startsWith(name, "process-")) clearProcess(std::string(job).append("/").append(name), read);
}

void clearJob(const std::string& job, const DumpReader& read) {
  clearIfEnded(job, [&] {
    clearProcesses(job, read);
    removePath(faultMarkOf(job));
  });
}

void clearEndedJobs(const DumpReader& read) {
  const std::string parent = temporaryDirectory();
  const std::string prefix = jobPrefix();
  for (const std::string& name : namesIn(parent)) {
    const bool isOfThisHost = startsWith(name, prefix) && name.find('.', prefix.size()) == std::string::npos;
    if (isOfThisHost) clearJob(std::string(parent).append("/").append(name), read);
  }
}

void markJobAsFaulted(const std::string& job) { writeFile(faultMarkOf(job), ""); }

bool isJobFaulted(const std::string& job) { return fileExists(faultMarkOf(job).c_str()); }

GPUCHECK_DETAIL_END
