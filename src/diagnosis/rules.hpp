// Each rule recognises one family of causes, or passes. diagnose() tries them in the order given here.
#pragma once

#include <optional>
#include <string>

#include "diagnosis/diagnosis.hpp"

namespace gpucheck::detail {

using Verdict = std::optional<Diagnosis>;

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
Verdict badArgument(const Call& call, const Evidence& evidence);

/// Whether a runtime or driver call returned this code.
bool returned(const Call& call, CudaStatus code) noexcept;

/// The latest log entry if it has this code and a library call, known by name, has a status that may hide it.
const LogEntry* hiddenEntry(const Call& call, const Evidence& evidence, DriverStatus code) noexcept;

// Phrases that several rules use.
std::string nameOf(const Device& device);
std::string returnOf(const LogEntry& entry);
std::string faultOf(int code);

}  // namespace gpucheck::detail
