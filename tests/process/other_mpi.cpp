// Usage: other-mpi [VERSION [abi | handler]]. A running MPI that cannot be installed here. It prints the handles it
// gets.
#include <gpucheck/compat.h>

#include <cstdio>
#include <exception>
#include <string_view>

namespace {
const char* version = "Other MPI 1.0";
std::string_view mode;
}  // namespace

// NOLINTBEGIN(readability-identifier-naming): MPI's names
extern "C" {
int MPI_Initialized(int* flag) { return *flag = 1, 0; }
int MPI_Finalized(int* flag) { return *flag = 0; }
int MPI_Get_library_version(char* text, int* length) { return *length = std::snprintf(text, 200, "%s", version), 0; }
int MPI_Abi_get_version(int* major, int* minor) { return *major = *minor = mode == "abi" ? 1 : -1, 0; }
int MPI_Comm_rank(long communicator, int* rank) { return std::printf("rank %#lx\n", communicator), *rank = 3, 0; }
int MPI_Abort(long communicator, int code) {
  std::printf("abort %#lx %d\n", communicator, code);
  return std::fflush(stdout);
}
}
// NOLINTEND(readability-identifier-naming)

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): one mode is about that
  if (argc > 1) version = argv[1];
  if (argc > 2) mode = argv[2];
  if (mode == "handler") {
    std::set_terminate([] { std::puts("own handler"), std::abort(); });
    CUFFT_CHECK(1);
  }
  checkCudaErrors(gpucheck::CufftStatus::invalidPlan);
}
