#include "policy/mpi.hpp"

#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>

#include "report/output.hpp"
#include "support/found.hpp"
#include "support/symbols.hpp"
#include "support/text.hpp"

namespace gpucheck::detail {
namespace {

// Open MPI's handles are pointers and MPICH's are ints. Both travel in the same register.
using Communicator = std::intptr_t;

struct Mpi {
  int (*initialized)(int*) = nullptr;
  int (*finalized)(int*) = nullptr;
  int (*rank)(Communicator, int*) = nullptr;
  int (*abort)(Communicator, int) = nullptr;
  Communicator world = 0;

  [[nodiscard]] bool isRunning() const noexcept {
    int started = 0;
    int finished = 0;
    return initialized(&started) == 0 && started != 0 && finalized(&finished) == 0 && finished == 0;
  }
};

/// The standard ABI of MPI 5 has other handles than the library that implements it.
bool usesStandardAbi() noexcept {
  int (*abiVersion)(int*, int*) = nullptr;
  int major = -1;
  int minor = -1;
  return bind(RTLD_DEFAULT, "MPI_Abi_get_version", abiVersion) && abiVersion(&major, &minor) == 0 && major > 0;
}

Communicator worldOf(std::string_view version) noexcept {
  constexpr Communicator mpichWorld = 0x44000000;
  if (usesStandardAbi()) return 0;
  if (startsWith(version, "Open MPI"))
    return reinterpret_cast<Communicator>(dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world"));
  return startsWith(version, "MPICH Version") ? mpichWorld : 0;
}

std::optional<Mpi> findMpi() noexcept {
  Mpi mpi;
  int (*libraryVersion)(char*, int*) = nullptr;
  if (!bind(RTLD_DEFAULT, "MPI_Initialized", mpi.initialized) || !bind(RTLD_DEFAULT, "MPI_Finalized", mpi.finalized) ||
      !bind(RTLD_DEFAULT, "MPI_Comm_rank", mpi.rank) || !bind(RTLD_DEFAULT, "MPI_Abort", mpi.abort) ||
      !bind(RTLD_DEFAULT, "MPI_Get_library_version", libraryVersion))
    return std::nullopt;
  std::array<char, 8193> version{};  // MPICH's MPI_MAX_LIBRARY_VERSION_STRING is the largest
  int length = 0;
  if (libraryVersion(version.data(), &length) == 0) mpi.world = worldOf(version.data());
  return mpi.world != 0 ? std::optional(mpi) : std::nullopt;
}

int rankFromLauncher() noexcept {
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}) {
    const char* value = std::getenv(variable);
    int rank = -1;
    if (value != nullptr) std::from_chars(value, value + std::strlen(value), rank);
    if (rank >= 0) return rank;
  }
  return -1;
}

}  // namespace

int mpiRank() {
  static Found<Mpi> cache;
  const Mpi* mpi = cache.get(findMpi);
  int rank = -1;
  return mpi != nullptr && mpi->isRunning() && mpi->rank(mpi->world, &rank) == 0 ? rank : rankFromLauncher();
}

void abortMpiJob(int exitCode) noexcept {
  const std::optional<Mpi> mpi = findMpi();
  if (!mpi || !mpi->isRunning()) return;
  awaitStderrReader();  // a launcher drops what it has not read by the time the job is aborted
  mpi->abort(mpi->world, exitCode);
}

}  // namespace gpucheck::detail
