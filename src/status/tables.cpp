#include "status/tables.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <iterator>

GPUCHECK_DETAIL_BEGIN
namespace {
namespace rows {

// The words that a row's condition column may hold, besides `vague`.
constexpr Condition none{};
constexpr Condition outOfMemory = Condition::outOfMemory;
constexpr Condition invalidArgument = Condition::invalidArgument;
constexpr Condition notSupported = Condition::notSupported;
constexpr Condition notInitialized = Condition::notInitialized;
constexpr Condition contextLost = Condition::contextLost;
constexpr Condition notReady = Condition::notReady;

#define GPUCHECK_DETAIL_ROW(number, name, enumerator, condition, description) {number, name, description, condition},
constexpr StatusInfo cudaRows[] = {
#include <gpucheck/tables/cuda.def>
};

constexpr const char* asRuntime = nullptr;
constexpr const char* sentence(int number, const char* own) {
  for (const StatusInfo& row : cudaRows)
    if (own == asRuntime && row.code == number) return row.description;
  return own;
}

#undef GPUCHECK_DETAIL_ROW
#define GPUCHECK_DETAIL_ROW(number, name, enumerator, condition, description) \
  {number, name, sentence(number, description), condition},
constexpr StatusInfo driverRows[] = {
#include <gpucheck/tables/driver.def>
};
constexpr StatusInfo cublasRows[] = {
#include <gpucheck/tables/cublas.def>
};
constexpr StatusInfo cufftRows[] = {
#include <gpucheck/tables/cufft.def>
};
constexpr StatusInfo cusparseRows[] = {
#include <gpucheck/tables/cusparse.def>
};
constexpr StatusInfo curandRows[] = {
#include <gpucheck/tables/curand.def>
};
constexpr StatusInfo cusolverRows[] = {
#include <gpucheck/tables/cusolver.def>
};
constexpr StatusInfo nvrtcRows[] = {
#include <gpucheck/tables/nvrtc.def>
};
constexpr StatusInfo cudnnRows[] = {
#include <gpucheck/tables/cudnn.def>
};
constexpr StatusInfo ncclRows[] = {
#include <gpucheck/tables/nccl.def>
};
constexpr StatusInfo nppRows[] = {
#include <gpucheck/tables/npp.def>
};
constexpr StatusInfo nvjpegRows[] = {
#include <gpucheck/tables/nvjpeg.def>
};
constexpr StatusInfo nvjitlinkRows[] = {
#include <gpucheck/tables/nvjitlink.def>
};
constexpr StatusInfo nvmlRows[] = {
#include <gpucheck/tables/nvml.def>
};
#undef GPUCHECK_DETAIL_ROW

constexpr StatusInfo ownRows[] = {
    {OwnStatus::success, "GPUCHECK_SUCCESS", "nothing failed"},
    {OwnStatus::userError, "GPUCHECK_USER_ERROR", "the program raised an error of its own"},
    {OwnStatus::assertion, "GPUCHECK_ASSERTION", "a condition that the program relies on is false"},
    {OwnStatus::solverInfo, "GPUCHECK_SOLVER_INFO",
     "cuSOLVER ran, and its info output says that the result is unusable"},
    {OwnStatus::uncheckedFault, "GPUCHECK_UNCHECKED_FAULT", "a kernel faulted, and no check saw it"},
    {OwnStatus::foldedWarnings, "GPUCHECK_FOLDED_WARNINGS", "more checks failed in a way that is already reported"},
    {OwnStatus::notice, "GPUCHECK_NOTICE", "gpucheck has something to say about its own settings"},
};

template <class Rows>
constexpr Library table(int id, const char* name, const Rows& all) {
  return {id, name, std::begin(all), std::end(all)};
}

constexpr std::array<Library, libraryCount> libraries = {
    Library{0, "unregistered"},
    table(GPUCHECK_LIBRARY_CUDA, "CUDA runtime", cudaRows),
    table(GPUCHECK_LIBRARY_DRIVER, "CUDA driver", driverRows),
    table(GPUCHECK_LIBRARY_CUBLAS, "cuBLAS", cublasRows),
    table(GPUCHECK_LIBRARY_CUFFT, "cuFFT", cufftRows),
    table(GPUCHECK_LIBRARY_CUSPARSE, "cuSPARSE", cusparseRows),
    table(GPUCHECK_LIBRARY_CURAND, "cuRAND", curandRows),
    table(GPUCHECK_LIBRARY_CUSOLVER, "cuSOLVER", cusolverRows),
    table(GPUCHECK_LIBRARY_NVRTC, "NVRTC", nvrtcRows),
    table(GPUCHECK_LIBRARY_CUDNN, "cuDNN", cudnnRows),
    table(GPUCHECK_LIBRARY_NCCL, "NCCL", ncclRows),
    table(GPUCHECK_LIBRARY_NPP, "NPP", nppRows),
    table(GPUCHECK_LIBRARY_NVJPEG, "nvJPEG", nvjpegRows),
    table(GPUCHECK_LIBRARY_NVJITLINK, "nvJitLink", nvjitlinkRows),
    table(GPUCHECK_LIBRARY_NVML, "NVML", nvmlRows),
    table(ownLibrary, "gpucheck", ownRows),
};

constexpr StatusInfo unknownRow{INT_MIN, "unknown status", "gpucheck has no entry for this number"};

}  // namespace rows
}  // namespace

const Library& builtInLibrary(int id) noexcept {
  return rows::libraries[id > 0 && id < libraryCount ? static_cast<std::size_t>(id) : 0];
}

const StatusInfo& infoOf(const Library& library, int code) noexcept {
  const Library& table = resolve(library);
  const StatusInfo* row = std::find_if(table.begin, table.end, [code](const StatusInfo& r) { return r.code == code; });
  return row != table.end ? *row : rows::unknownRow;
}

bool isKnown(const StatusInfo& info) noexcept { return &info != &rows::unknownRow; }

GPUCHECK_DETAIL_END
