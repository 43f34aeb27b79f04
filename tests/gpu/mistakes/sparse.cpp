#include <cusparse.h>

#include "mistake.hpp"

namespace {

constexpr float one = 1;
constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

cusparseSpMatDescr_t matrixOf(int rows, int columns, int* offsets, const std::vector<int>& indices) {
  const auto count = static_cast<std::int64_t>(indices.size());
  cusparseSpMatDescr_t matrix = nullptr;
  GPUCHECK(cusparseCreateCsr(&matrix, rows, columns, count, offsets, onDevice(indices), onDevice<float>(indices.size()),
                             CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  return matrix;
}

cusparseDnVecDescr_t vectorOf(unsigned size) {
  return gpucheck::resultOf<cusparseDnVecDescr_t>(
      [size](auto* out) { return cusparseCreateDnVec(out, size, onDevice<float>(size), CUDA_R_32F); });
}

void applyDiagonal(int columns, unsigned length, int middleIndex) {
  auto* const handle = gpucheck::resultOf<cusparseHandle_t>(cusparseCreate);
  auto* const matrix = matrixOf(3, columns, onDevice<int>({0, 1, 2, 3}), {0, middleIndex, 2});
  GPUCHECK(cusparseSpMV(handle, plain, &one, matrix, vectorOf(length), &one, vectorOf(3), CUDA_R_32F,
                        CUSPARSE_SPMV_ALG_DEFAULT, onDevice<char>(1U << 20U)));
  GPUCHECK(cudaDeviceSynchronize());
}

}  // namespace

// kokkos/kokkos-kernels#648
MISTAKE(longVector) { applyDiagonal(41, 57, 1); }

// NVIDIA/CUDALibrarySamples#106
MISTAKE(wildColumn) { applyDiagonal(3, 3, 2'000'000'000); }

// hypre-space/hypre#1212
MISTAKE(noRowOffsets) { matrixOf(5, 5, nullptr, {0, 1}); }

// NVIDIA/CUDALibrarySamples#38
MISTAKE(tooManyProducts) {
  constexpr int n = 20000;
  constexpr int step = 50;
  std::vector<int> offsets{0};
  std::vector<int> indices;
  for (int row = 0; row < n; ++row) {
    for (int column = row % step; column < n; column += step) indices.push_back(column);
    offsets.push_back(static_cast<int>(indices.size()));
  }
  auto* const handle = gpucheck::resultOf<cusparseHandle_t>(cusparseCreate);
  auto* const job = gpucheck::resultOf<cusparseSpGEMMDescr_t>(cusparseSpGEMM_createDescr);
  auto* const a = matrixOf(n, n, onDevice(offsets), indices);
  auto* const c = matrixOf(n, n, onDevice<int>(n + 1), {});
  const float zero = 0;
  std::size_t bytes = 0;
  for (const bool hasBuffer : {false, true})
    GPUCHECK(cusparseSpGEMM_workEstimation(handle, plain, plain, &one, a, a, &zero, c, CUDA_R_32F,
                                           CUSPARSE_SPGEMM_DEFAULT, job, &bytes,
                                           hasBuffer ? onDevice<char>(bytes) : nullptr));
}
