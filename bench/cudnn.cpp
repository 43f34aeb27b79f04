// Times the one thing that a check adds to a cuDNN call: clearing cuDNN's last message beforehand.
#include <cudnn.h>

#include <chrono>
#include <cstdio>
#include <gpucheck/gpucheck.hpp>

namespace {

template <class Step>
double nanosecondsOf(Step step) {
  constexpr int count = 1'000'000;
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < count; ++i) step();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / count;
}

}  // namespace

int main() {
  cudnnTensorDescriptor_t tensor = nullptr;
  GPUCHECK_ABORT(cudnnCreateTensorDescriptor(&tensor));
  const double unchecked =
      nanosecondsOf([&] { cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 2, 3, 4); });
  const double checked = nanosecondsOf(
      [&] { GPUCHECK_ABORT(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 2, 3, 4)); });
  std::printf("cudnnSetTensor4dDescriptor takes %.0f ns unchecked and %.0f ns checked.\n", unchecked, checked);
}
