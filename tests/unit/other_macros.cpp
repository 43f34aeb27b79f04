// Faults that other check macros have shipped with. Those that need a compiler or a process of their own are in
// ../process.
#ifndef NDEBUG
#define NDEBUG
#endif

#include "../capture.hpp"
#include "fake_cuda.hpp"

using namespace gpucheck;

TEST_CASE_FIXTURE(FreshRuntime, "a call runs exactly once, and in release builds too") {
  const Capture capture;
  for (const cudaError result : {cudaSuccess, cudaErrorInvalidValue}) {
    callCount = 0;
    GPUCHECK_WARN(runtimeCall(result));
    GPUCHECK_WARN(GPUCHECK_NOTED("text", runtimeCall(result)));
    GPUCHECK_WARN(GPUCHECK_ARGS(runtimeCall, result));
    GPUCHECK_WARN(GPUCHECK_LAUNCHED(runtimeCall(result)));
    CHECK(callCount == 4);
  }
  CHECK(Capture::errors.size() == 4);
  CHECK_THROWS_AS(GPUCHECK_ASSERT(callCount == 0), Exception);
}

TEST_CASE("the caller's own status and error are not shadowed") {
  const cufftResult status = CUFFT_INVALID_PLAN;
  const cufftResult error = CUFFT_INVALID_PLAN;
  CHECK_THROWS_AS(GPUCHECK(status), Exception);
  CHECK_THROWS_AS(GPUCHECK_MSG("text", error), Exception);
  CHECK_THROWS_AS(GPUCHECK_CALL(libraryCall, status), Exception);
}

TEST_CASE("a cuBLAS status is not read as the runtime's") {
  const std::string report = thrownBy([] { GPUCHECK(static_cast<cublasStatus_t>(7)); }).report();
  CHECK((has(report, "CUBLAS_STATUS_INVALID_VALUE") && !has(report, "cudaError")));
}

template <class, class>
static cufftResult pair(int /*unused*/ = 0) {
  return CUFFT_INVALID_PLAN;
}

TEST_CASE("template arguments may have commas") {
  CHECK(thrownBy([] { GPUCHECK(pair<int, long>()); }).expression() == "pair<int, long>()");
  CHECK(thrownBy([] { GPUCHECK_MSG("text", pair<int, long>()); }).expression() == "pair<int, long>()");
  CHECK(thrownBy([] { GPUCHECK_CALL((pair<int, long>), 1); }).expression() == "(pair<int, long>)(1)");
}

TEST_CASE("parentheses and casts are not taken for a comma expression") {
  using Pair = std::pair<int, cufftResult>;
  const Pair held{0, CUFFT_INVALID_PLAN};
  CHECK_THROWS_AS(GPUCHECK((pair<int, long>())), Exception);
  CHECK_THROWS_AS(GPUCHECK((pair<int, long>)(1)), Exception);
  CHECK_THROWS_AS(GPUCHECK((std::tuple_element_t<1, Pair>)held.second), Exception);
  CHECK_THROWS_AS(GPUCHECK((std::pair<int, cufftResult>{held}).second), Exception);
}

#define VERSIONED libraryCall
TEST_CASE("the call is quoted as written") {
  CHECK(thrownBy([] { GPUCHECK(VERSIONED(CUFFT_INVALID_PLAN)); }).expression() == "VERSIONED(CUFFT_INVALID_PLAN)");
  CHECK(thrownBy([] { GPUCHECK(GPUCHECK_ARGS(VERSIONED, CUFFT_INVALID_PLAN)); }).expression() ==
        "VERSIONED(CUFFT_INVALID_PLAN)");
}

namespace {
struct FailsInDestructor {
  ~FailsInDestructor() {
    try {
      GPUCHECK(CUBLAS_STATUS_INVALID_VALUE);
    } catch (const Exception&) {  // NOLINT(bugprone-empty-catch)
    }
  }
};
}  // namespace

TEST_CASE("a throw during unwinding reports the first error too, unless that one is long gone") {
  const Capture capture;
  thrownBy([] {
    const FailsInDestructor guard;
    GPUCHECK(CUFFT_INVALID_PLAN);
  });
  REQUIRE(Capture::errors.size() == 2);
  CHECK(Capture::errors[0].code() == CufftStatus::invalidPlan);
  CHECK(Capture::errors[1].code() == CublasStatus::invalidValue);

  Capture::errors.clear();
  std::exception_ptr kept;
  try {
    GPUCHECK(CUFFT_INVALID_PLAN);
  } catch (const Exception&) {
    kept = std::current_exception();
  }
  CHECK_THROWS([] {
    const FailsInDestructor guard;
    throw std::runtime_error("not gpucheck's");
  }());
  CHECK(Capture::take().code() == CublasStatus::invalidValue);
}

TEST_CASE_FIXTURE(FreshRuntime, "a handled or tolerated error does not fail the next launch") {
  const Capture capture;
  thrownBy([] { GPUCHECK(runtimeCall(cudaErrorInvalidValue)); });
  CHECK(pendingError == cudaSuccess);
  GPUCHECK(tolerate(runtimeCall(cudaErrorPeerAccessAlreadyEnabled), cudaErrorPeerAccessAlreadyEnabled));
  GPUCHECK_LAUNCH(runtimeCall(cudaSuccess));
  CHECK(Capture::errors.empty());
}

TEST_CASE_FIXTURE(FreshRuntime, "only a runtime call's own error is cleared") {
  const Capture capture;
  pendingError = cudaErrorInvalidValue;
  GPUCHECK_WARN(CUDA_ERROR_INVALID_VALUE);
  GPUCHECK_WARN(CUFFT_INVALID_PLAN);
  GPUCHECK_WARN(cudaErrorMemoryAllocation);
  GPUCHECK(tolerate(CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_INVALID_VALUE));
  GPUCHECK(cudaSuccess);
  CHECK(pendingError == cudaErrorInvalidValue);
}

TEST_CASE("the enumerators that CUDA 13 removed are still known") {
  CHECK(std::string(name(static_cast<cufftResult>(10))) == "CUFFT_INCOMPLETE_PARAMETER_LIST");
  CHECK(std::string(name(CufftStatus::parseError)) == "CUFFT_PARSE_ERROR");
  CHECK(std::string(name(CufftStatus::licenseError)) == "CUFFT_LICENSE_ERROR");
}
