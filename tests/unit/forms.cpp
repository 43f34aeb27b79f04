#include "../capture.hpp"
#include "fake_cuda.hpp"

using namespace gpucheck;

TEST_CASE_FIXTURE(FreshRuntime, "tolerate says which status came, and lets no other pass") {
  const Capture capture;
  const auto query = [](cudaError status) {
    return tolerate(runtimeCall(status), cudaErrorNotReady, CudaStatus::peerAccessAlreadyEnabled);
  };
  CHECK(GPUCHECK(query(cudaSuccess)) == cudaSuccess);
  CHECK(GPUCHECK(query(cudaErrorNotReady)) == cudaErrorNotReady);
  const auto kept = query(cudaErrorPeerAccessAlreadyEnabled);
  CHECK(kept.status() == cudaErrorPeerAccessAlreadyEnabled);
  CHECK(GPUCHECK_WARN(kept));
  CHECK((Capture::errors.empty() && pendingError == cudaSuccess));
  CHECK(thrownBy([&] { GPUCHECK(query(cudaErrorInvalidValue)); }).code() == CudaStatus::invalidValue);
  CHECK(pendingError == cudaSuccess);
}

TEST_CASE_FIXTURE(FreshRuntime, "a launch fails on an error that was pending, and tells it from its own") {
  const Capture capture;
  const auto launch = [](cudaError status) { runtimeCall(status); };
  pendingError = cudaErrorMemoryAllocation;
  const Error earlier = thrownBy([&] { GPUCHECK_LAUNCH(launch(cudaSuccess)); });
  CHECK((callCount == 1 && pendingError == cudaSuccess));
  CHECK((earlier.cause() == Cause::earlierError && earlier.code() == CudaStatus::memoryAllocation));
  CHECK(has(earlier.report(), "an error was pending before launch(cudaSuccess)"));
  CHECK(earlier.summary() == "an earlier call left this error pending");

  pendingError = cudaErrorMemoryAllocation;
  const Error both = thrownBy([&] { GPUCHECK_LAUNCH(launch(cudaErrorInvalidValue)); });
  CHECK((both.code() == earlier.code() && has(both.report(), "the launch then failed with cudaErrorInvalidValue")));
  CHECK(thrownBy([&] { GPUCHECK_LAUNCH(launch(cudaErrorInvalidValue)); }).cause() != Cause::earlierError);

  // The runtime need not return a fault a second time.
  pendingError = cudaErrorIllegalAddress;
  CHECK(thrownBy<ContextLost>([&] { GPUCHECK_LAUNCH(launch(cudaSuccess)); }).cause() == Cause::earlierFault);
  CHECK(Capture::errors.empty());

  pendingError = cudaErrorInvalidValue;
  CHECK_THROWS_AS(GPUCHECK(tolerate(GPUCHECK_LAUNCHED(launch(cudaSuccess)), cudaErrorInvalidValue)), Exception);
  CHECK(GPUCHECK_WARN(tolerate(GPUCHECK_LAUNCHED(launch(cudaErrorInvalidValue)), cudaErrorInvalidValue)));
}

TEST_CASE_FIXTURE(FreshRuntime, "a launch that throws does not lose the error that was pending") {
  const Capture capture;
  pendingError = cudaErrorMemoryAllocation;
  CHECK_THROWS_AS(GPUCHECK_LAUNCH([] { throw std::domain_error("no grid"); }()), std::domain_error);
  CHECK(Capture::take().code() == CudaStatus::memoryAllocation);
}

TEST_CASE_FIXTURE(FreshRuntime, "a launch's own status is checked, and reported once") {
  CHECK(thrownBy([] { GPUCHECK_LAUNCH(libraryCall(CUFFT_INVALID_PLAN)); }).code() == CufftStatus::invalidPlan);
  CHECK(thrownBy([] { GPUCHECK_LAUNCH(libraryCall(cudaErrorInvalidValue)); }).code() == CudaStatus::invalidValue);
  CHECK_FALSE(has(thrownBy([] { GPUCHECK_LAUNCH(runtimeCall(cudaErrorInvalidValue)); }).report(), "then failed"));
  const auto launchThenSucceed = [] { return runtimeCall(cudaErrorInvalidValue), CUFFT_SUCCESS; };
  CHECK(thrownBy([&] { GPUCHECK_LAUNCH(launchThenSucceed()); }).code() == CudaStatus::invalidValue);
}

TEST_CASE("a note is evaluated only on failure, and cannot hide the failure") {
  int evaluated = 0;
  GPUCHECK_MSG(std::to_string(++evaluated), cudaSuccess);
  const Error error = thrownBy([&] { GPUCHECK_MSG("tile " + std::to_string(++evaluated), CUFFT_INVALID_PLAN); });
  CHECK((error.message() == "tile 1" && has(error.report(), "\n  note    tile 1")));
  CHECK(thrownBy([] { GPUCHECK_MSG(std::string().substr(5), CUFFT_INVALID_PLAN); }).code() == CufftStatus::invalidPlan);
  CHECK(thrownBy([] { GPUCHECK_MSG(static_cast<const char*>(nullptr), CUFFT_INVALID_PLAN); }).message().empty());
}

namespace {

struct Dim3 {
  unsigned x, y, z;
};

cublasStatus_t gemm(int /*m*/, float /*alpha*/, const char* /*a*/, void* /*c*/, std::size_t /*size*/ = 0) {
  return CUBLAS_STATUS_INVALID_VALUE;
}
template <class... Any>
cufftResult takeAnything(const Any&... /*unused*/) {
  return CUFFT_INVALID_PLAN;
}
cudaError allocate(void** /*out*/, std::size_t /*bytes*/) { return cudaErrorInvalidValue; }
template <class T>
cudaError allocate(T** out, std::size_t bytes) {
  return allocate(reinterpret_cast<void**>(out), bytes);
}

}  // namespace

TEST_CASE("arguments are reported as written, with their values") {
  int lda = 32;
  const auto* const wild = reinterpret_cast<const char*>(0x10);  // NOLINT(performance-no-int-to-ptr)
  void* none = nullptr;
  const Error error = thrownBy([&] { GPUCHECK_CALL(gemm, lda++, 0.1F, wild, none); });
  CHECK(lda == 33);
  CHECK(error.expression() == "gemm(lda++, 0.1F, wild, none)");
  CHECK(has(error.report(), "\n  args    lda++ = 32, 0.1F = 0.1, wild = 0x10, none = nullptr"));
  CHECK(has(toJson(error), R"({"name":"wild","value":"0x10"})"));

  const Dim3 grid{1, 2, 3};
  const std::string text;
  CHECK(has(thrownBy([&] { GPUCHECK_CALL(takeAnything, grid, lda < 3, text, std::is_same_v<int, int>); }).report(),
            "#1 = (1,2,3), #2 = false, #3 = {...}, #4 = true"));
  CHECK(has(thrownBy([&] {
              GPUCHECK_CALL(takeAnything, std::is_same_v<int, long>, ',', 1'000, std::min(1, -2), 7);
            }).report(),
            "std::is_same_v<int, long> = false, ',' = 44, 1'000 = 1000, std::min(1, -2) = -2, 7"));
  CHECK(thrownBy([] { GPUCHECK_CALL(takeAnything); }).expression() == "takeAnything()");
  float* typed = nullptr;
  CHECK(has(thrownBy([&] { GPUCHECK_CALL(allocate, &typed, 16); }).report(), "&typed = 0x"));
}

TEST_CASE("forms nest") {
  const Error error = thrownBy(
      [] { nothingIfOk(GPUCHECK_NOTED("outer", GPUCHECK_NOTED("inner", GPUCHECK_ARGS(takeAnything, 1 + 1)))); });
  CHECK((error.message() == "outer: inner" && error.expression() == "takeAnything(1 + 1)" &&
         has(error.report(), "1 + 1 = 2")));
  CHECK(GPUCHECK(tolerate(GPUCHECK_ARGS(takeAnything, 1), CUFFT_INVALID_PLAN)) == CUFFT_INVALID_PLAN);
}

TEST_CASE("cuSOLVER's info and cuSPARSE's pivot give their number") {
  GPUCHECK(solverInfo(0));
  const Error minor = thrownBy([] { GPUCHECK(solverInfo(3, "cusolverDnDpotrf")); });
  CHECK((minor.cause() == Cause::numerical && has(minor.report(), "leading minor of order 3")));
  CHECK(has(thrownBy([] { GPUCHECK(solverInfo(2, "getrf")); }).report(), "pivot in row 2"));
  CHECK(has(thrownBy([] { GPUCHECK(solverInfo(-4)); }).report(), "argument 4"));
  CHECK(has(thrownBy([] { GPUCHECK(solverInfo(1, "gesvd")); }).report(), "did not converge"));

  int row = -1;
  GPUCHECK(zeroPivot(CUSPARSE_STATUS_SUCCESS, row));
  const Error pivot = thrownBy([&] { GPUCHECK(zeroPivot((row = 17, CUSPARSE_STATUS_ZERO_PIVOT), row)); });
  CHECK((pivot.cause() == Cause::numerical && has(pivot.report(), "row 17")));
  CHECK(thrownBy([&] { GPUCHECK(zeroPivot(CUSPARSE_STATUS_INVALID_VALUE, row)); }).cause() == Cause::badArgument);
}
