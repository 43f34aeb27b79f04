// Usage: thrust-faults reduce|gather. It has no check: Thrust throws by itself.
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>

#include <cstdio>
#include <string>
#include <vector>

struct LookUp {
  const int* table;
  __device__ int operator()(int index) const {
    return table[index + (1L << 36)];  // fault: LookUp
  }
};

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  constexpr int count = 1 << 13;   // the dump of a full GPU takes many seconds
  const std::vector<int> host(count, 1);
  int* data = nullptr;
  if (argc != 2 || cudaMalloc(&data, count * sizeof(int)) != cudaSuccess) return 2;
  if (std::string(argv[1]) == "gather") thrust::transform(thrust::device, data, data + count, data, LookUp{data});
  std::printf("believed %d\n", thrust::reduce(thrust::device, host.data(), host.data() + count));  // reduce
}
