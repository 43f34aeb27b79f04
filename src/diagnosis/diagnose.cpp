#include "diagnosis/diagnose.hpp"

#include <fmt/format.h>

#include "diagnosis/attribution.hpp"
#include "diagnosis/rules.hpp"
#include "model/call.hpp"
#include "status/meanings.hpp"
#include "status/tables.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

Diagnosis firstVerdict(const Call& call, const Evidence& evidence) {
  for (const auto rule : {leftBeforeLaunch, particularMeaning, shuttingDown, unusableDriver, oldDriver, failedStart,
                          lostContext, brokenCapture, outOfMemory, missingContext, wrongArchitecture,
                          mismatchedLibraries, refusedLaunch, pendingError, refusedPinning, badArgument}) {
    if (Verdict verdict = rule(call, evidence)) return std::move(*verdict);
  }
  return {};
}

void addOwnWords(const Call& call, const Evidence& evidence, Diagnosis& diagnosis) {
  // After any refused image the driver's last words are that it has no code for this GPU.
  const LogEntry* entry = ownEntry(call, evidence);
  if (!isFrom(entry, trait::loadsCode)) quote(entry, diagnosis);
  if (const std::string_view message = ownLibraryMessage(call, evidence); !message.empty()) {
    const bool isCudnn = call.library == GPUCHECK_LIBRARY_CUDNN;
    diagnosis.seen.push_back(fmt::format("{}: {}", isCudnn ? "cuDNN stopped at" : "NCCL says", message));
  }
}

}  // namespace

Verdict particularMeaning(const Call& call, const Evidence& evidence) {
  const Meaning* meaning = meaningOf(call.callee.name, call.status);
  if (meaning == nullptr) return std::nullopt;
  // These explain the status better than the table can.
  if (mismatchedLibraries(call, evidence) || missingContext(call, evidence) || namesMissingDevice(call, evidence))
    return std::nullopt;
  Diagnosis diagnosis{meaning->cause, "", {}, meaning->advice};
  diagnosis.description = meaning->description;
  return diagnosis;
}

bool isFrom(const LogEntry* entry, std::uint32_t traits) noexcept {
  return entry != nullptr && functionNamed(entry->function).does(traits);
}

void quote(const LogEntry* entry, Diagnosis& diagnosis) {
  if (entry != nullptr && !entry->detail.empty()) diagnosis.seen.push_back("the driver says: " + entry->detail);
}

bool returned(const Call& call, CudaStatus code) noexcept {
  return isDirect(call) && call.status == static_cast<int>(code);
}

const LogEntry* hiddenEntry(const Call& call, const Evidence& evidence, DriverStatus code) noexcept {
  const LogEntry* entry = latestEntry(evidence);
  // A null handle also gives "not initialised", without a word in the log.
  const bool reachedDriver = call.condition != Condition::notInitialized || call.callee.does(trait::creates);
  const bool fits = mayHideCause(call) && call.callee && reachedDriver;
  return fits && entry != nullptr && entry->code == static_cast<int>(code) ? entry : nullptr;
}

std::string nameOf(const Device& device) {
  return device.name.empty() ? fmt::format("device {}", device.index)
                             : fmt::format("device {} ({})", device.index, device.name);
}

std::string returnOf(const LogEntry& entry) {
  const auto code = static_cast<DriverStatus>(entry.code);
  return fmt::format("the driver returned {} from {}", gpucheck::name(code), entry.function);
}

std::string faultOf(int code) { return errorCode(static_cast<CudaStatus>(code)).message(); }

Diagnosis diagnose(const Call& call, const Evidence& evidence) {
  Diagnosis diagnosis = firstVerdict(call, evidence);
  // The other causes explain themselves, and the words that come with them add only noise.
  const Cause cause = diagnosis.cause;
  if (cause == Cause::badArgument || cause == Cause::unknown || cause == Cause::earlierError)
    addOwnWords(call, evidence, diagnosis);
  if (!isFault(cause) && showsDeadContext(evidence.contextStatus))
    diagnosis.seen.push_back("apart from that, the context is dead of " + faultOf(evidence.contextStatus));
  if (call.origin == Origin::injected) diagnosis.seen.emplace_back("gpucheck::testing injected this failure");
  return diagnosis;
}

GPUCHECK_DETAIL_END
