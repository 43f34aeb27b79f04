/* The C API's check is inline, so Fortran needs a copy of it to call. */
#include <gpucheck/gpucheck.h>

void gpucheckDetailFortranAbort(int library, int status, const char* operation) {
  gpucheckStatus(GPUCHECK_ACTION_ABORT, (GpucheckLibrary)library, status, operation, "", 0, "");
}
