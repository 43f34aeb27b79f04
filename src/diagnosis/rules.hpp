// Each rule recognises one family of causes, or passes. diagnose() tries them in the order given here.
#pragma once

#include <optional>
#include <string>

#include "diagnosis/diagnose.hpp"

GPUCHECK_DETAIL_BEGIN

using Verdict = std::optional<Diagnosis>;

// The status is not the checked launch's at all.
Verdict leftBeforeLaunch(const Call& call, const Evidence& evidence);

// The status has a meaning of its own from this function.
Verdict particularMeaning(const Call& call, const Evidence& evidence);

// CUDA is not running in this process.
Verdict shuttingDown(const Call& call, const Evidence& evidence);
Verdict unusableDriver(const Call& call, const Evidence& evidence);
Verdict oldDriver(const Call& call, const Evidence& evidence);
Verdict failedStart(const Call& call, const Evidence& evidence);

// It runs, and something is wrong with the context or the device.
Verdict lostContext(const Call& call, const Evidence& evidence);
Verdict brokenCapture(const Call& call, const Evidence& evidence);
Verdict outOfMemory(const Call& call, const Evidence& evidence);
Verdict missingContext(const Call& call, const Evidence& evidence);

// Something is wrong with this call, or with how the program was built.
Verdict wrongArchitecture(const Call& call, const Evidence& evidence);
Verdict mismatchedLibraries(const Call& call, const Evidence& evidence);
Verdict refusedLaunch(const Call& call, const Evidence& evidence);
Verdict pendingError(const Call& call, const Evidence& evidence);
Verdict refusedPinning(const Call& call, const Evidence& evidence);
Verdict badArgument(const Call& call, const Evidence& evidence);

/// Whether a runtime or driver call returned this code.
bool returned(const Call& call, CudaStatus code) noexcept;

/// Whether the log, or the count of devices, shows that an invalid device is one that does not exist.
bool namesMissingDevice(const Call& call, const Evidence& evidence) noexcept;

/// The latest log entry if it has this code and a library call, known by name, has a status that may hide it.
const LogEntry* hiddenEntry(const Call& call, const Evidence& evidence, DriverStatus code) noexcept;

/// Whether a log entry is of a function with one of these traits.
bool isFrom(const LogEntry* entry, std::uint32_t traits) noexcept;

// Phrases that several rules use.
std::string nameOf(const Device& device);
std::string returnOf(const LogEntry& entry);
std::string faultOf(int code);
/// "13.0" for 13000.
std::string versionOf(int version);
/// Adds the driver's own words, if the entry has any.
void quote(const LogEntry* entry, Diagnosis& diagnosis);
/// How to get machine code for this GPU out of nvcc.
std::string architectureAdvice(int sm, int runtimeVersion);

GPUCHECK_DETAIL_END
