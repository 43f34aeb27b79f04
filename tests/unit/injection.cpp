#include <gpucheck/compat.h>

#include <gpucheck/testing.hpp>
#include <thread>

#include "../capture.hpp"
#include "fake_cuda.hpp"

using namespace gpucheck;
using testing::Injection;

namespace {

int held = 0;
cudaError acquire() {
  ++held;
  return cudaSuccess;
}

struct Resource {
  Resource() = default;
  Resource(const Resource&) = delete;
  ~Resource() { --held; }
};

void operation() {
  GPUCHECK(acquire());
  const Resource a;
  GPUCHECK_CALL(acquire);
  const Resource b;
  GPUCHECK_MSG("third", acquire());
  const Resource c;
  GPUCHECK_THROW(GPUCHECK_LAUNCHED(acquire()));
  const Resource d;
  static_cast<void>(resultOf<int>([](int*) { return acquire(); }));
  const Resource e;
  CUDA_CHECK(acquire());
  const Resource f;
}

}  // namespace

TEST_CASE("a sweep fails each check in turn, and skips its call") {
  std::size_t failures = 0;
  for (std::size_t n = 1;; ++n) {
    const Injection injection(n, cudaErrorMemoryAllocation);
    try {
      operation();
    } catch (const OutOfMemory& thrown) {
      ++failures;
      CHECK(has(thrown.what(), "injected"));
      CHECK(thrown.error().message() == (n == 3 ? "third" : ""));
    }
    CHECK(held == 0);
    if (!injection.fired()) break;
  }
  CHECK(failures == 6);
}

TEST_CASE_FIXTURE(FreshRuntime, "a call is picked by its whole name") {
  const Capture capture;
  const Injection injection("libraryCall", CufftStatus::internalError, 2);
  const auto libraryCalls = [] { return CUFFT_SUCCESS; };
  CHECK(GPUCHECK_WARN(libraryCalls()));
  CHECK(GPUCHECK_WARN(libraryCall(CUFFT_SUCCESS)));
  std::thread([] { GPUCHECK_WARN(GPUCHECK_ARGS(libraryCall, CUFFT_SUCCESS)); }).join();
  CHECK(GPUCHECK_WARN(libraryCall(CUFFT_SUCCESS)));
  CHECK(injection.checks() == 3);
  // The machine's own state, such as a missing driver, has no part in an injected failure.
  const Error error = Capture::take();
  CHECK((error.code() == CufftStatus::internalError && error.cause() == Cause::unknown));
}

TEST_CASE("a real failure beats an injected one, and an injection ends with its scope") {
  const Injection counter(0, cudaErrorInvalidValue);
  {
    const Injection injection(1, cudaErrorInvalidValue);
    CHECK(thrownBy([] { nothingIfOk(CUFFT_INVALID_PLAN); }).code() == CufftStatus::invalidPlan);
  }
  CHECK(GPUCHECK(tolerate(cudaErrorNotReady, cudaErrorNotReady)) == cudaErrorNotReady);
  CHECK((counter.checks() == 1 && !counter.fired()));
}
