// Queues host functions and stream callbacks in a sound program, and prints what ran and what a capture took.
#include <cstdio>
#include <string>

namespace {

__global__ void increment(int* count) { ++*count; }

struct Log {
  int* count = nullptr;
  std::string text;
};

void noteCount(void* data) {
  Log& log = *static_cast<Log*>(data);
  log.text += std::to_string(*log.count) + " ";
}

void noteCountOnSuccess(cudaStream_t /*stream*/, cudaError_t status, void* data) {
  if (status == cudaSuccess) noteCount(data);
}

void queueBothKinds(cudaStream_t stream, Log& log) {
  increment<<<1, 1, 0, stream>>>(log.count);
  cudaLaunchHostFunc(stream, noteCount, &log);
  increment<<<1, 1, 0, stream>>>(log.count);
  cudaStreamAddCallback(stream, noteCountOnSuccess, &log, 0);
  cudaStreamSynchronize(stream);
}

/// Returns the number of the graph's nodes.
std::size_t captureAndLaunch(cudaStream_t stream, Log& log) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  std::size_t nodes = 0;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  increment<<<1, 1, 0, stream>>>(log.count);
  cudaLaunchHostFunc(stream, noteCount, &log);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphGetNodes(graph, nullptr, &nodes);
  cudaGraphInstantiate(&ready, graph);
  cudaGraphLaunch(ready, stream);
  cudaStreamSynchronize(stream);
  return nodes;
}

}  // namespace

int main() {
  Log log;
  cudaStream_t made = nullptr;
  if (cudaMallocHost(&log.count, sizeof *log.count) != cudaSuccess || cudaStreamCreate(&made) != cudaSuccess) return 1;
  *log.count = 0;
  for (auto* const stream : {cudaStream_t{}, cudaStreamLegacy, cudaStreamPerThread, made}) queueBothKinds(stream, log);
  for (auto* const stream : {cudaStreamPerThread, made}) std::printf("%zu nodes, ", captureAndLaunch(stream, log));
  std::printf("counts %sstatus %d\n", log.text.c_str(), cudaGetLastError());
}
