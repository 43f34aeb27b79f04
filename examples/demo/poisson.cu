// Solves -laplace(u) = f with FFTs. cuBLAS builds f, and cuSPARSE applies the five-point stencil to check u.
#include <cublas_v2.h>
#include <cufft.h>
#include <cusparse.h>

#include <cmath>
#include <gpucheck/gpucheck.hpp>
#include <memory>
#include <vector>

#include "demo.hpp"

namespace {

constexpr double pi = 3.14159265358979323846;

/// Runs a clean-up at the end of the scope. Those use GPUCHECK_WARN, which never throws.
template <class CleanUp>
struct Finally {
  explicit Finally(CleanUp action) : cleanUp(action) {}
  Finally(const Finally&) = delete;
  ~Finally() { cleanUp(); }
  CleanUp cleanUp;
};

struct Free {
  void operator()(void* data) const { GPUCHECK_WARN(cudaFree(data)); }
};
template <class T>
using Buffer = std::unique_ptr<T, Free>;

template <class T>
Buffer<T> allocate(std::size_t count) {
  return Buffer<T>(gpucheck::resultOf<T*>([&](auto* out) { return cudaMalloc(out, count * sizeof(T)); }));
}

template <class T>
Buffer<T> upload(const std::vector<T>& values) {
  Buffer<T> buffer = allocate<T>(values.size());
  GPUCHECK(cudaMemcpy(buffer.get(), values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return buffer;
}

std::size_t cells(int n) { return static_cast<std::size_t>(n) * static_cast<std::size_t>(n); }

/// f is a sum of products of waves, so one GEMM makes it. Its mean is zero, as a periodic problem needs.
Buffer<double> makeSource(cublasHandle_t blas, int n) {
  constexpr int modes = 4;
  std::vector<double> waves;
  for (int mode = 1; mode <= modes; ++mode)
    for (int i = 0; i < n; ++i) waves.push_back(std::sin(2 * pi * mode * mode * i / n + mode));
  const Buffer<double> w = upload(waves);
  Buffer<double> f = allocate<double>(cells(n));
  const double one = 1;
  const double zero = 0;
  GPUCHECK_CALL(cublasDgemm, blas, CUBLAS_OP_N, CUBLAS_OP_T, n, n, modes, &one, w.get(), n, w.get(), n, &zero, f.get(),
                n);
  return f;
}

__global__ void divideByEigenvalues(cufftDoubleComplex* spectrum, int n) {
  const unsigned row = blockIdx.x;
  const unsigned column = threadIdx.x;
  const double eigenvalue = 4 - 2 * cos(2 * pi * row / n) - 2 * cos(2 * pi * column / n);
  const double scale = row + column == 0 ? 0 : 1 / (eigenvalue * n * n);
  cufftDoubleComplex& value = spectrum[row * blockDim.x + column];
  value = {value.x * scale, value.y * scale};
}

Buffer<double> solve(double* f, int n) {
  const auto forward = gpucheck::resultOf<cufftHandle>([&](auto* out) { return cufftPlan2d(out, n, n, CUFFT_D2Z); });
  const Finally destroyForward([&] { GPUCHECK_WARN(cufftDestroy(forward)); });
  const auto inverse = gpucheck::resultOf<cufftHandle>([&](auto* out) { return cufftPlan2d(out, n, n, CUFFT_Z2D); });
  const Finally destroyInverse([&] { GPUCHECK_WARN(cufftDestroy(inverse)); });

  const auto spectrum = allocate<cufftDoubleComplex>(cells(n));
  Buffer<double> u = allocate<double>(cells(n));
  const auto rows = static_cast<unsigned>(n);
  GPUCHECK(cufftExecD2Z(forward, f, spectrum.get()));
  GPUCHECK_LAUNCH(divideByEigenvalues<<<rows, rows / 2 + 1>>>(spectrum.get(), n));
  GPUCHECK(cufftExecZ2D(inverse, spectrum.get(), u.get()));
  return u;
}

/// f -= A u, where A is the five-point stencil as a sparse matrix.
void subtractStencil(double* u, double* f, int n) {
  std::vector<int> starts{0};
  std::vector<int> columns;
  std::vector<double> weights;
  for (int cell = 0; cell < n * n; ++cell) {
    const int row = cell / n * n;
    columns.insert(columns.end(), {cell, row + (cell + 1) % n, row + (cell + n - 1) % n, (cell + n) % (n * n),
                                   (cell + n * n - n) % (n * n)});
    weights.insert(weights.end(), {4, -1, -1, -1, -1});
    starts.push_back(5 * (cell + 1));
  }
  const auto deviceStarts = upload(starts);
  const auto deviceColumns = upload(columns);
  const auto deviceWeights = upload(weights);

  auto* const sparse = gpucheck::resultOf<cusparseHandle_t>(cusparseCreate);
  cusparseSpMatDescr_t a = nullptr;
  cusparseDnVecDescr_t x = nullptr;
  cusparseDnVecDescr_t y = nullptr;
  const Finally destroy([&] {
    if (a != nullptr) GPUCHECK_WARN(cusparseDestroySpMat(a));
    if (x != nullptr) GPUCHECK_WARN(cusparseDestroyDnVec(x));
    if (y != nullptr) GPUCHECK_WARN(cusparseDestroyDnVec(y));
    GPUCHECK_WARN(cusparseDestroy(sparse));
  });
  const int size = n * n;
  GPUCHECK(cusparseCreateCsr(&a, size, size, starts.back(), deviceStarts.get(), deviceColumns.get(),
                             deviceWeights.get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                             CUDA_R_64F));
  GPUCHECK(cusparseCreateDnVec(&x, size, u, CUDA_R_64F));
  GPUCHECK(cusparseCreateDnVec(&y, size, f, CUDA_R_64F));

  const double minusOne = -1;
  const double one = 1;
  constexpr auto op = CUSPARSE_OPERATION_NON_TRANSPOSE;
  constexpr auto algorithm = CUSPARSE_SPMV_ALG_DEFAULT;
  std::size_t bytes = 0;
  GPUCHECK(cusparseSpMV_bufferSize(sparse, op, &minusOne, a, x, &one, y, CUDA_R_64F, algorithm, &bytes));
  const auto workspace = allocate<char>(bytes + 1);
  GPUCHECK(cusparseSpMV(sparse, op, &minusOne, a, x, &one, y, CUDA_R_64F, algorithm, workspace.get()));
  GPUCHECK(cudaDeviceSynchronize());
}

double norm(cublasHandle_t blas, const double* values, int count) {
  double result = 0;
  return gpucheck::resultIfOk(cublasDnrm2(blas, count, values, 1, &result), result);
}

}  // namespace

double solvePoisson(int n) {
  GPUCHECK_ASSERT(n >= 4 && n <= 2046, "one block handles a row of the spectrum, and n is %d", n);
  auto* const blas = gpucheck::resultOf<cublasHandle_t>(cublasCreate);
  const Finally destroy([&] { GPUCHECK_WARN(cublasDestroy(blas)); });
  const Buffer<double> f = makeSource(blas, n);
  const double sourceNorm = norm(blas, f.get(), n * n);
  const Buffer<double> u = solve(f.get(), n);
  subtractStencil(u.get(), f.get(), n);
  return norm(blas, f.get(), n * n) / sourceNorm;
}
