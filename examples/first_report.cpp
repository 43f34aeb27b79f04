// A row-major matrix with a column-major leading dimension. Link gpucheck-trace. It needs no GPU.
#include <cusparse.h>

#include <gpucheck/gpucheck.hpp>
#include <vector>

namespace {

bool describe(cusparseDnMatDescr_t* matrix, int m, int n, float* data) {
  return GPUCHECK_WARN(cusparseCreateDnMat(matrix, m, n, m, data, CUDA_R_32F, CUSPARSE_ORDER_ROW));
}

}  // namespace

int main() {
  std::vector<float> features(std::size_t{100} * 768);
  cusparseDnMatDescr_t matrix = nullptr;
  return describe(&matrix, 100, 768, features.data()) ? 1 : 0;
}
