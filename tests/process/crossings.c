/* The calls that crossings.h declares, and a main that runs each case twice, in a child: succeeding, then failing. */
#include "crossings.h"

bool failing;
int calls;
cudaError_t pending;

extern int (*const cases[])(void); /* each gives 1 if it went on as after a success; a null ends them */

cudaError_t cudaPeekAtLastError(void) { return pending; }
cudaError_t cudaGetLastError(void) {
  const cudaError_t status = pending;
  pending = cudaSuccess;
  return status;
}
cudaError_t cudaDeviceSynchronize(void) { return cudaSuccess; }

int intCall(void) { return ++calls, (int)failing; }
cudaError_t runtimeCall(void) { return intCall() != 0 ? pending = cudaErrorInvalidValue : cudaSuccess; }
cufftResult fftCall(void) { return (cufftResult)intCall(); }
NppStatus nppCall(void) { return intCall() != 0 ? NPP_ERROR : NPP_NO_OPERATION_WARNING; }
Foreign foreignCall(void) { return (Foreign)intCall(); }
void launch(void) { runtimeCall(); }

int main(void) {
  for (int run = 0; cases[run / 2] != NULL; ++run) {
    int status = 0;
    if (fork() == 0) {
      failing = run % 2 == 1;
      const int wentOn = cases[run / 2]();
      fprintf(stderr, "went on %d, calls %d, pending %d\n", wentOn, calls, (int)pending);
      _exit(0);
    }
    wait(&status);
    fprintf(stderr, "status %d\n\n", WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status));
  }
  return 0;
}
