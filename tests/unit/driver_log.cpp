#include "evidence/driver_log.hpp"

#include "../capture.hpp"
#include "diagnosis/attribution.hpp"

using namespace gpucheck::detail;

namespace {
constexpr std::int64_t now = (43 * 60 + 45) * 1000 + 50;

Log parsed(std::string_view text, std::int64_t nowMs = now) { return parseLog(text, 1, nowMs).value_or(Log()); }
}  // namespace

TEST_CASE("lines are grouped by thread, and a cut line does not swallow the next") {
  const Log log = parsed(
      "Log buffer has rolled over\n"
      "[11:43:45.043][1][CUDA][E] Grid [x] is empty\n"
      "[11:43:45.043][2][CUDA][E] A long line that is cu[11:43:45.044][2][CUDA][E] Returning 209 (NAME) from "
      "cuLibraryGe\n"
      "[11:43:45.045][1][CUDA][W] Only a warning\n"
      "[11:43:45.045][1][CUDA][E] Returning 1 (CUDA_ERROR_INVALID_VALUE) from cuLaunchKernel\n");
  REQUIRE(log.size() == 2);
  CHECK((log[0].code == 209 && !log[0].ownThread && log[0].detail == "A long line that is cu"));
  CHECK((log[1].code == 1 && log[1].ownThread && log[1].detail == "Grid [x] is empty" &&
         log[1].function == "cuLaunchKernel"));
  CHECK(log[1].ageMs == 5);
}

TEST_CASE("a line of the runtime's own is not taken for the next call's") {
  const Log log = parsed(
      "[11:43:45.043][1][CUDA][E] devPtr cannot be NULL\n[11:43:45.043][1][CUDA][E] Returning 1 (NAME) from "
      "cuMemFree_v2\n");
  REQUIRE(log.size() == 2);
  CHECK(log[1].detail.empty());
}

TEST_CASE("age holds across midnight and time zones") {
  CHECK(parsed("[23:59:59.990][1][CUDA][E] Returning 1 (N) from f\n", 10).at(0).ageMs == 20);
  CHECK(parsed("[17:13:45.040][1][CUDA][E] Returning 1 (N) from f\n").at(0).ageMs == 10);
}

TEST_CASE("a format that is not understood is no log, and no prefix of a log breaks the parser") {
  CHECK_FALSE(parseLog("2027-01-01 thread=1 error: something\n", 1, now));
  const std::string text = "[11:43:45.043][1][CUDA][E] Text\n[11:43:45.043][1][CUDA][E] Returning 1 (N) from f\n";
  for (std::size_t size = 0; size <= text.size(); ++size) CHECK(parsed(text.substr(0, size)).size() <= 1);
}

TEST_CASE("the call that broke a capture is named only if there is one candidate") {
  const LogEntry end{901, "cuStreamEndCapture", ""};
  const LogEntry own{900, "cuMemAlloc_v2", ""};
  const LogEntry other{900, "cuStreamQuery", "", 0, false};
  CHECK(captureBreakerIn({own, end, other, end}).function == "cuStreamQuery");
  CHECK(captureBreakerIn({own, end, end}).code == 0);
  CHECK(captureBreakerIn({own, other, end}).code == 0);
}

TEST_CASE("runtime and driver names are matched by operation") {
  CHECK(isSameOperation("cudaMemcpyAsync", "cuMemcpyHtoDAsync_v2"));
  CHECK(isSameOperation("cudaMallocHost", "cuMemHostAlloc"));
  CHECK(isSameOperation("cudaFuncSetAttribute", "cuKernelSetAttribute"));
  CHECK_FALSE(isSameOperation("cudaMemcpy2D", "cuMemcpy"));
  CHECK_FALSE(isSameOperation("cudaFreeHost", "cuMemFree_v2"));
}
