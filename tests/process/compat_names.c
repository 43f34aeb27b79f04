/* Usage: compat-names NAME STATUS. Built as C and as C++. Prints how the named macro's function ended. */
#include <stdio.h>
#include <string.h>

/* NOLINTBEGIN(readability-identifier-naming, modernize-*): a project's stand-ins for the vendors' headers */
#define __DRIVER_TYPES_H__ /* NOLINT(bugprone-reserved-identifier) */
#define CUBLAS_API_H_
typedef enum { cudaSuccess, cudaErrorUnknown = 999 } cudaError_t;
typedef enum { CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_LICENSE_ERROR = 16 } cublasStatus_t;
typedef enum { foreignSuccess, foreignLast = 999 } Foreign;

static int outcome;
static int calls;
static int call(void) { return ++calls, outcome; }
static inline cudaError_t cudaGetLastError(void) { return (cudaError_t)call(); }
static inline cudaError_t cudaDeviceSynchronize(void) { return (cudaError_t)call(); }
static void launch(void) {}

/* As if helper_cuda.h had come first. */
#define checkCudaErrors(x) wrong
#define GPUCHECK_ACTION_FOR_checkCudaErrors exit
#include <gpucheck/compat.h>

#define STATEMENT(macro)         \
  if (strcmp(name, #macro) == 0) \
    macro(call());               \
  else                           \
    launch()

static int use(const char* name) {
  STATEMENT(CUDA_CHECK);
  STATEMENT(CU_CHECK);
  STATEMENT(CUBLAS_CHECK);
  STATEMENT(CUFFT_CHECK);
  STATEMENT(CUSPARSE_CHECK);
  STATEMENT(CURAND_CHECK);
  STATEMENT(CUSOLVER_CHECK);
  STATEMENT(NVRTC_CHECK);
  STATEMENT(CUDNN_CHECK);
  STATEMENT(NCCL_CHECK);
  STATEMENT(CUDA_CALL);
#define IS(text) (strcmp(name, text) == 0)
  IS("checkCudaErrors") ? checkCudaErrors((cudaError_t)call()) : launch();
  IS("checkCudaErrors-cublas") ? checkCudaErrors((cublasStatus_t)call()) : launch();
  IS("checkCudaErrors-foreign") ? checkCudaErrors((Foreign)call()) : launch();
  IS("getLastCudaError") ? getLastCudaError("my text") : launch();
  IS("printLastCudaError") ? printLastCudaError("my text") : launch();
  if (IS("CUDA_CHECK_ERRORS")) CUDA_CHECK_ERRORS();
  if (IS("CUDA_CALL_KERNEL_AND_WAIT")) CUDA_CALL_KERNEL_AND_WAIT(launch());
  /* clang-format off */
  if (IS("gpuErrchk")) { gpuErrchk(call()) }
  if (IS("gpuErrchk;")) { gpuErrchk(call()); }
  if (IS("CUDA_RT_CALL")) { CUDA_RT_CALL(call()) }
  if (IS("CUFFT_CALL")) { CUFFT_CALL(call()); }
  if (IS("CHECK_CUDA")) { CHECK_CUDA(call()) }
  if (IS("CHECK_CUDA;")) { CHECK_CUDA(call()); }
  if (IS("CHECK_CUBLAS")) { CHECK_CUBLAS(call()) }
  if (IS("CHECK_CUSPARSE")) { CHECK_CUSPARSE(call()) }
  /* clang-format on */
  if (IS("EXCEPTION_MSG")) puts(EXCEPTION_MSG("my text"));
  return 0;
}

int main(int argc, char** argv) { /* NOLINT(bugprone-exception-escape) */
  if (argc != 3) return 2;
  outcome = (int)strtol(argv[2], NULL, 10);
#ifdef __cplusplus
  try {
#endif
    const int result = use(argv[1]);
    printf("returned %d after %d call\n", result, calls);
#ifdef __cplusplus
  } catch (const gpucheck::Exception& thrown) {
    gpucheck::printReport(thrown.error());
    printf("threw after %d call\n", calls);
  }
#endif
  return 0;
}
/* NOLINTEND(readability-identifier-naming, modernize-*) */
