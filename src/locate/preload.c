/* Loaded into the programs that `gpucheck-locate -- COMMAND` runs. One that exits straight after a fault would
 * otherwise be gone before the driver had begun the dump. */
#include "locate/fence.h"

static void drain(void* unused) {
  (void)unused;
  gpucheckDrain();
}

__attribute__((constructor)) static void drainAtExit(void) { gpucheckAtThreadExit(drain); }
