/* Usage: mpi-job WHEN. Rank 2 fails while the others wait in a collective. Also built as C++, where CUFFT_CHECK throws.
 */
#define GPUCHECK_ACTION_FOR_CUDA_RT_CALL warn
#include <gpucheck/compat.h>
#include <gpucheck/gpucheck.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static void writeAtExit(void) { fputs("kept", fopen("atexit", "w")); }

int main(int argc, char** argv) {
  const char* when = argc > 1 ? argv[1] : "";
  int rank = 0;
  if (strcmp(when, "before") == 0) CUFFT_CHECK(1);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 2) fputs("kept", fopen("stdio", "w")), atexit(writeAtExit);
  if (rank == 2 && strcmp(when, "during") == 0) CUFFT_CHECK(1);
  if (rank == 2 && strcmp(when, "abort") == 0) GPUCHECK_C(GPUCHECK_ACTION_ABORT, GPUCHECK_LIBRARY_CUFFT, 1);
  for (int i = 0; i < 25 && strcmp(when, "together") == 0; ++i) CUFFT_CALL(1);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  if (rank == 2 && strcmp(when, "after") == 0) CUFFT_CHECK(1);
  return 0;
}
