// MPI, found at run time in the program's own copy.
#pragma once

namespace gpucheck::detail {

/// This process's rank in MPI_COMM_WORLD, or -1 outside an MPI job.
int mpiRank();

/// Calls MPI_Abort if MPI is running and is one whose MPI_COMM_WORLD is known. Otherwise it returns.
void abortMpiJob(int exitCode) noexcept;

}  // namespace gpucheck::detail
