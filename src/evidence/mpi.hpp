// MPI, found at run time in the program's own copy.
#pragma once

#include <gpucheck/detail/config.h>

#include <cstdint>

GPUCHECK_DETAIL_BEGIN

struct Mpi {
  // Some MPIs' handles are pointers and others' are ints. Both travel in the same register.
  using Communicator = std::intptr_t;

  int (*initialized)(int*) = nullptr;
  int (*finalized)(int*) = nullptr;
  int (*rank)(Communicator, int*) = nullptr;
  int (*abort)(Communicator, int) = nullptr;
  Communicator world = 0;

  [[nodiscard]] bool isRunning() const noexcept;
};

/// Null unless the program has started an MPI whose MPI_COMM_WORLD is known. It may have finished since.
const Mpi* startedMpi();

/// This process's rank in MPI_COMM_WORLD, or as its launcher gives it; -1 outside a job.
int mpiRank();

GPUCHECK_DETAIL_END
