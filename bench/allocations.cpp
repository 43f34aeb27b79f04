// Counts the heap allocations of successful checks.
#include <cstdio>
#include <cstdlib>
#include <gpucheck/gpucheck.hpp>

namespace {
std::size_t allocations = 0;
volatile gpucheck::CublasStatus result = gpucheck::CublasStatus::success;
gpucheck::CublasStatus call(int /*unused*/) { return result; }
}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): glibc's own name for its malloc
extern "C" void* __libc_malloc(std::size_t size);
extern "C" void* malloc(std::size_t size) noexcept {
  ++allocations;
  return __libc_malloc(size);
}

int main() try {
  const std::size_t before = allocations;
  for (int i = 0; i < 1000; ++i) {
    GPUCHECK_THROW(call(i));
    GPUCHECK_ABORT(call(i));
    GPUCHECK_WARN(call(i));
    GPUCHECK_CALL(call, i);
    GPUCHECK_MSG(std::string(100, 'x'), call(i));
  }
  const std::size_t onSuccess = allocations - before;
  gpucheck::setReportHandler([](const gpucheck::Error&) {});
  result = gpucheck::CublasStatus::invalidValue;
  GPUCHECK_WARN(call(0));
  const std::size_t onFailure = allocations - before - onSuccess;
  std::printf("Allocations in 5000 successful checks: %zu. In the first failed one: %zu.\n", onSuccess, onFailure);
} catch (const std::exception&) {
  return 1;
}
