// The private directories that say whose a dump is.
//
// A job has a directory in TMPDIR, and each of its processes that starts CUDA has one inside that. The owner of a
// directory holds a lock on a file in it, so whoever can take that lock knows that the owner is gone. A process's lock
// file also records where the process's dumps are, and which of them have been read.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "platform/optional/dump_files.hpp"

GPUCHECK_DETAIL_BEGIN

/// How `gpucheck-locate --` tells its command where the job's directory is.
inline constexpr const char* jobVariable = "GPUCHECK_DETAIL_LOCATE_JOB";

/// Where a dump of running kernels is put in a process's directory. It is never kept.
inline constexpr const char* requestedDumpName = "/requested";

struct LockedDirectory {
  std::string path;
  FileLock lock;
};

// Both throw std::runtime_error with the reason.
LockedDirectory makeJobDirectory();
LockedDirectory makeProcessDirectory(const std::string& job);

struct DumpRecord {
  bool keepsDumps = false;
  Microseconds unreadSince = 0;
  std::string pattern;  // a shell pattern

  static DumpRecord of(const std::string& process);
  void save(const std::string& process) const;
};

/// Is given the path of a dump and whether it will be kept. Once it returns, the dump counts as read.
using DumpReader = std::function<void(const DatedFile& dump, bool isKept)>;

/// Reads a process's new dumps, oldest first, and removes those that are not to be kept.
void readDumpsOf(const std::string& process, bool keep, const DumpReader& read);

/// Reads the dumps of a process and removes its directory, if the process has given its lock up or has ended.
void clearProcess(const std::string& process, const DumpReader& read);
/// The same for each process of a job.
void clearProcesses(const std::string& job, const DumpReader& read);
/// The same, and removes the job's directory, if the job's owner has given its lock up or has ended.
void clearJob(const std::string& job, const DumpReader& read);
/// The same for each job of this user and this host.
void clearEndedJobs(const DumpReader& read);

// A process that reports a fault which no check saw leaves word of it, so that its job does not end as a success.
void markJobAsFaulted(const std::string& job);
bool isJobFaulted(const std::string& job);

GPUCHECK_DETAIL_END
