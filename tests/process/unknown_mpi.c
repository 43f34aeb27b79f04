/* A running MPI that gpucheck has not heard of. Its handles must not be guessed. */
#include <gpucheck/compat.h>
#include <stdio.h>

/* NOLINTBEGIN(readability-identifier-naming): MPI's names */
int MPI_Initialized(int* flag) { return *flag = 1, 0; }
int MPI_Finalized(int* flag) { return *flag = 0; }
int MPI_Get_library_version(char* text, int* length) { return *length = snprintf(text, 16, "Other MPI 1.0"), 0; }
int MPI_Comm_rank(long communicator, int* rank) { return *rank = printf("guessed %ld", communicator); }
int MPI_Abort(long communicator, int code) { return printf("guessed %ld %d", communicator, code); }
/* NOLINTEND(readability-identifier-naming) */

int main(void) { CUFFT_CHECK(1); }
