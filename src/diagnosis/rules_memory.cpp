// Memory ran out, on the GPU or on the host, whatever the status says.
#include <fmt/format.h>

#include "diagnosis/attribution.hpp"
#include "diagnosis/call.hpp"
#include "diagnosis/rules.hpp"
#include "support/text.hpp"

namespace gpucheck::detail {
namespace {

constexpr std::uint64_t mebibyte = 1U << 20U;
constexpr std::uint64_t roomForHandle = 64 * mebibyte;
constexpr std::uint64_t roomForContext = 512 * mebibyte;

std::string sizeOf(std::uint64_t bytes) {
  if (bytes < 1024 * mebibyte) return fmt::format("{} MiB", bytes / mebibyte);
  return fmt::format("{:.1f} GiB", static_cast<double>(bytes) / (1024 * mebibyte));
}

bool hasLessThan(const Device& device, std::uint64_t bytes) {
  return device.totalBytes != 0 && device.freeBytes < bytes;
}

bool isOnHost(const Call& call, const Evidence& evidence) {
  if (call.library == GPUCHECK_LIBRARY_NVRTC) return true;
  if (call.library == GPUCHECK_LIBRARY_CUDNN)
    return call.status == static_cast<int>(CudnnStatus::internalErrorHostAllocationFailed);
  if (!isDirect(call)) return false;
  if (const std::string_view callee = calleeOf(call); !callee.empty() && !readsLastError(call))
    return contains(callee, "Host");
  // The driver logs every allocation that it refuses, so with this code the latest entry is this call's.
  const LogEntry* entry = latestEntry(evidence);
  return entry != nullptr && entry->code == call.status && contains(entry->function, "Host");
}

/// The driver's refusal that lies behind a library's status, or null.
const LogEntry* refusalBehind(const Call& call, const Evidence& evidence) {
  if (!mayHideCause(call)) return nullptr;
  // With room left, only a call that is known to allocate is tied to a refusal.
  if (!hasLessThan(evidence.device, roomForContext)) {
    const bool allocates = createsSomething(call) || call.condition == Condition::outOfMemory;
    return allocates ? hiddenEntry(call, evidence, DriverStatus::outOfMemory) : nullptr;
  }
  const LogEntry* entry = recentEntry(evidence, DriverStatus::outOfMemory);
  // A null handle fails without the driver's knowledge, and the program's own cudaMalloc may be the latest entry.
  const bool mayBeNullHandle = call.condition == Condition::notInitialized && !calleeOf(call).empty() &&
                               !createsSomething(call) && call.library != GPUCHECK_LIBRARY_CURAND;
  return entry != nullptr && !(mayBeNullHandle && startsWith(entry->function, "cuMem")) ? entry : nullptr;
}

/// Whether the free memory alone explains a library's status, where the log cannot.
bool isTooFullToStart(const Call& call, const Evidence& evidence) {
  if (!mayHideCause(call) || !(calleeOf(call).empty() || createsSomething(call))) return false;
  if (evidence.hasContext && evidence.contextStatus != 0) return hasLessThan(evidence.device, roomForContext);
  return !evidence.logReadable && hasLessThan(evidence.device, evidence.hasContext ? roomForHandle : roomForContext);
}

}  // namespace

Verdict outOfMemory(const Call& call, const Evidence& evidence) {
  const LogEntry* refusal = refusalBehind(call, evidence);
  if (call.condition != Condition::outOfMemory && refusal == nullptr && !isTooFullToStart(call, evidence))
    return std::nullopt;

  Diagnosis diagnosis{Cause::outOfMemory};
  const Device& device = evidence.device;
  if (isOnHost(call, evidence) || (refusal != nullptr && contains(refusal->function, "Host"))) {
    diagnosis.summary = "host memory ran out, not GPU memory";
    if (isDirect(call))
      diagnosis.advice = "pin less: pinned memory has to fit in the machine's RAM and cannot be swapped";
  } else {
    if (hasLessThan(device, roomForContext)) {
      diagnosis.summary = "the GPU is out of memory";
      diagnosis.advice = "free GPU memory first; nvidia-smi shows who holds it";
    } else if (refusal != nullptr || (isDirect(call) && !calleeOf(call).empty() && !readsLastError(call))) {
      diagnosis.summary = "the GPU is out of memory for a request of this size";
    } else {
      diagnosis.summary = "an allocation ran out of memory";
    }
    if (device.totalBytes != 0)
      diagnosis.seen.push_back(
          fmt::format("{} has {} free of {}", nameOf(device), sizeOf(device.freeBytes), sizeOf(device.totalBytes)));
  }
  if (refusal != nullptr) diagnosis.seen.push_back(returnOf(*refusal));
  return diagnosis;
}

}  // namespace gpucheck::detail
