// The trouble is in this call, or in how the program was built.
#include <fmt/format.h>

#include <cstdio>

#include "diagnosis/attribution.hpp"
#include "diagnosis/call.hpp"
#include "diagnosis/rules.hpp"
#include "status/tables.hpp"
#include "support/text.hpp"

namespace gpucheck::detail {
namespace {

std::string_view statusName(const Call& call) { return infoOf(builtInLibrary(call.library), call.status).name; }

std::string directoryOf(const LoadedLibrary& library) { return library.path.substr(0, library.path.rfind('/')); }

std::string describe(const LoadedLibrary& library) {
  const int version = library.version;
  if (version == 0) return library.path + " does not record its version";
  return fmt::format("{} is version {}.{}.{}", library.path, version / 10000, version / 100 % 100, version % 100);
}

/// The driver's line leaves out static shared memory, and so can say that 32768 exceeds 49152.
bool explainSharedMemory(const std::string& line, Diagnosis& diagnosis) {
  unsigned long dynamic = 0;
  unsigned long limit = 0;
  const char* const pattern =
      "Requested dynamic shared memory size of %lu bytes exceeds maximum dynamic shared memory size of %lu";
  if (std::sscanf(line.c_str(), pattern, &dynamic, &limit) != 2) return false;
  diagnosis.summary = "the block asks for too much shared memory";
  diagnosis.seen.push_back(
      dynamic > limit
          ? fmt::format("{} bytes of dynamic shared memory exceed the limit of {}", dynamic, limit)
          : fmt::format("{} dynamic bytes and the kernel's static shared memory together exceed the limit of {}",
                        dynamic, limit));
  diagnosis.advice = "use less, or raise cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute";
  return true;
}

}  // namespace

Verdict wrongArchitecture(const Call& call, const Evidence& evidence) {
  const int sm = evidence.device.sm;
  Diagnosis diagnosis{Cause::wrongArchitecture};
  // NCCL logs this code for its optional kernels even when all is well.
  const bool isHidden =
      call.library != GPUCHECK_LIBRARY_NCCL && hiddenEntry(call, evidence, DriverStatus::noBinaryForGpu) != nullptr;
  if (returned(call, CudaStatus::noKernelImageForDevice)) {
    diagnosis.summary = "the program has no code for this GPU";
    if (sm > 0) diagnosis.advice = fmt::format("build with -gencode arch=compute_{0},code=sm_{0}, or -arch=sm_{0}", sm);
  } else if (isHidden || endsWith(statusName(call), "ARCH_MISMATCH")) {
    diagnosis.summary = "the library has no code for this operation on this GPU";
  } else {
    return std::nullopt;
  }
  if (sm > 0) diagnosis.seen.push_back(fmt::format("{} is sm_{}", nameOf(evidence.device), sm));
  return diagnosis;
}

Verdict mismatchedLibraries(const Call& call, const Evidence& evidence) {
  const char* const advice = "load them from one installation; LD_LIBRARY_PATH and pip packages often mix two";
  if (endsWith(statusName(call), "_VERSION_MISMATCH") && !contains(statusName(call), "SERIALIZATION"))
    return Diagnosis{Cause::libraryMismatch, "the library's parts come from different releases", {}, advice};
  // Any status may come of it: a valid cublasSgemm gave NOT_INITIALIZED with 13.0.0 over 13.1.0.
  const LoadedLibrary& cublas = evidence.cublas;
  const LoadedLibrary& lt = evidence.cublasLt;
  const bool differ = cublas.version != 0 ? cublas.version != lt.version : directoryOf(cublas) != directoryOf(lt);
  if (lt.version == 0 || !differ) return std::nullopt;
  return Diagnosis{Cause::libraryMismatch,
                   fmt::format("cuBLAS and cuBLASLt come from different {}, which can fail valid calls",
                               cublas.version != 0 ? "releases" : "installations"),
                   {describe(cublas), describe(lt)},
                   advice};
}

Verdict refusedLaunch(const Call& call, const Evidence& evidence) {
  const LogEntry* entry = ownEntry(call, evidence);
  Diagnosis diagnosis{Cause::launchConfig, "the launch configuration breaks a limit"};
  if (returned(call, CudaStatus::launchOutOfResources)) {
    // Through the driver API, it can also mean that the arguments do not fit the kernel.
    if (call.library == GPUCHECK_LIBRARY_CUDA) {
      diagnosis.summary = "the block needs more registers than an SM has";
      diagnosis.advice = "launch fewer threads per block, or give the kernel __launch_bounds__";
    }
  } else if (returned(call, CudaStatus::invalidValue)) {
    if (!isLaunch(call) && (entry == nullptr || !startsWith(entry->function, "cuLaunch"))) return std::nullopt;
  } else if (!returned(call, CudaStatus::invalidConfiguration) &&
             !returned(call, CudaStatus::cooperativeLaunchTooLarge) &&
             !returned(call, CudaStatus::invalidClusterSize)) {
    return std::nullopt;
  }
  if (entry != nullptr && !entry->detail.empty() && !explainSharedMemory(entry->detail, diagnosis))
    diagnosis.seen.push_back("the driver says: " + entry->detail);
  return diagnosis;
}

Verdict badArgument(const Call& call, const Evidence& evidence) {
  if (call.library == GPUCHECK_LIBRARY_CUSPARSE || call.library == GPUCHECK_LIBRARY_CUSOLVER) {
    if (endsWith(statusName(call), "ZERO_PIVOT") || endsWith(statusName(call), "MATRIX_SINGULAR"))
      return Diagnosis{Cause::numerical, "the matrix has a zero pivot"};
  }
  if (readsLastError(call)) {
    const LogEntry* entry = ownEntry(call, evidence);
    if (entry == nullptr || startsWith(entry->function, "cuLaunch")) return std::nullopt;
    return Diagnosis{Cause::earlierError, "an unchecked earlier call left this error pending", {returnOf(*entry)}};
  }
  if (call.condition != Condition::invalidArgument) return std::nullopt;
  return Diagnosis{Cause::badArgument, "the call rejected an argument"};
}

}  // namespace gpucheck::detail
