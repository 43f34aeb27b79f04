// Usage: culprit FIRST COUNT. For each of those seeds, it draws a program in which one kernel faults, runs it in a
// process of its own, and holds the report against the truth. It prints "sound" for each report that passes.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <future>
#include <gpucheck/gpucheck.hpp>
#include <random>
#include <thread>

#include "truth.hpp"

/// Makes the call through the trace or past it, and notes it for the account of a failure.
#define CALL(isTraced, function, ...) \
  note(#function, (isTraced), (isTraced) ? function(__VA_ARGS__) : UNTRACED(function)(__VA_ARGS__))

namespace {

class Program {
 public:
  explicit Program(unsigned seed) : random_(seed) { truth_.hostMemory = host_.data(); }

  bool isReportedSoundly() {
    try {
      play();
      GPUCHECK(cudaDeviceSynchronize());
      std::printf("nothing faulted:%s\n", account_.c_str());
      return false;
    } catch (const gpucheck::Exception& exception) {
      const gpucheck::Error& error = exception.error();
      const std::vector<std::string> faults =
          truth_.runs.count(truth_.culprit) != 0 && error == gpucheck::Condition::contextLost
              ? faultsIn(error, truth_)
              : std::vector<std::string>{"the program itself is wrong"};
      if (!faults.empty()) std::puts(faults[0].c_str());
      if (!faults.empty()) std::printf("culprit %d:%s\n%s\n", truth_.culprit, account_.c_str(), error.report().c_str());
      return faults.empty();
    }
  }

 private:
  struct Stream {
    cudaStream_t handle = nullptr;
    unsigned flags = 0;
  };

  struct Graph {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    std::vector<Run> runs;
    bool isPlain = true;  // it has only its captured kernels
  };

  std::size_t below(std::size_t count) { return random_() % count; }
  bool oneIn(std::size_t count) { return below(count) == 0; }
  template <class List>
  auto& anyOf(List& list) {
    return list[below(list.size())];
  }
  cudaStream_t anyStream() {
    auto* const stream = anyOf(streams_).handle;
    hasUsedOwnStream_ = hasUsedOwnStream_ || stream == cudaStreamPerThread;
    return stream;
  }

  bool note(const char* function, bool isTraced, cudaError_t status) {
    account_ += (isTraced ? " " : " untraced:") + std::string(function).substr(4);
    if (status != cudaSuccess) account_ += "=" + std::to_string(status);
    hasFailed_ = hasFailed_ || status != cudaSuccess;
    return status == cudaSuccess;
  }

  /// A sound step has valid pointers, though they may look odd.
  Step drawStep(bool faults) {
    const Buffer& buffer = anyOf(live_);
    const std::size_t count = buffer.bytes / sizeof(float);
    const std::array<const void*, 4> others{nullptr, "a name", anyOf(freed_).data, buffer.data};
    Step step{++lastId_, Fault::none, buffer.data + below(2) * 16, buffer.data + count, {buffer.data, anyOf(others)}};
    if (!faults) return step;
    const std::array<float*, 4> bad{nullptr, host_.data(), anyOf(freed_).data, step.data};
    truth_.culprit = step.id;
    return {step.id, Fault::wild, anyOf(bad), buffer.data};
  }

  void addRun(Run run) {
    account_ += "#" + std::to_string(run.step.id);
    run.live.insert(run.live.end(), live_.begin(), live_.end());
    run.freed = freed_;
    truth_.runs.emplace(run.step.id, std::move(run));
  }

  void launchOne(bool faults) {
    const Run run{drawStep(faults), {}, !oneIn(5)};
    note("cudaLaunchKernel", run.isTraced, launch(run.step, anyStream(), run.isTraced));
    addRun(run);
  }

  void allocate() {
    Buffer buffer{nullptr, 512 * (++lastId_ + 1UL), oneIn(3), !oneIn(4)};
    auto* const address = reinterpret_cast<void**>(&buffer.data);
    const bool isTraced = buffer.isTraced;
    if (buffer.isFromPool ? CALL(isTraced, cudaMallocAsync, address, buffer.bytes, anyStream())
                          : CALL(isTraced, cudaMalloc, address, buffer.bytes))
      live_.push_back(buffer);
  }

  void release() {
    if (live_.size() < 3) {
      allocate();
      return;
    }
    std::swap(live_[1 + below(live_.size() - 1)], live_.back());
    const Buffer buffer = live_.back();
    const bool isTraced = !oneIn(4);
    if (!(buffer.isFromPool ? CALL(isTraced, cudaFreeAsync, buffer.data, anyStream())
                            : CALL(isTraced, cudaFree, buffer.data)))
      return;
    live_.pop_back();
    freed_.push_back(buffer);
    for (auto& entry : truth_.runs) entry.second.precedesUntracedFree = entry.second.precedesUntracedFree || !isTraced;
  }

  void replaceStream(Stream& stream) {
    const bool isDestroyedInSight = !oneIn(3);
    if (stream.handle != nullptr) CALL(isDestroyedInSight, cudaStreamDestroy, stream.handle);
    if (isDestroyedInSight) stream.flags = oneIn(2) ? cudaStreamDefault : cudaStreamNonBlocking;
    const bool isTraced = !oneIn(3);
    CALL(isTraced, cudaStreamCreateWithFlags, &stream.handle, stream.flags);
  }

  void copy() {
    const std::size_t count = oneIn(3) ? 0 : sizeof(float);
    const cudaMemcpyKind kind = oneIn(2) ? cudaMemcpyDefault : cudaMemcpyDeviceToHost;
    CALL(true, cudaMemcpy, kind == cudaMemcpyDefault && oneIn(2) ? live_[0].data + 1 : host_.data(), live_[0].data,
         count, kind);
  }

  void waitForDevice() {
    if (note("cudaDeviceSynchronize", true, cudaDeviceSynchronize()))
      for (auto& entry : truth_.runs) entry.second.isFinished = true;
  }

  Graph capture(std::size_t count, bool faults, bool mayAllocate) {
    Graph made;
    auto* const stream = streams_[2 + below(3)].handle;
    CALL(true, cudaStreamBeginCapture, stream, cudaStreamCaptureModeThreadLocal);
    Buffer own{nullptr, 4096};
    made.isPlain = !mayAllocate || !oneIn(4);
    if (!made.isPlain) CALL(true, cudaMallocAsync, reinterpret_cast<void**>(&own.data), own.bytes, stream);
    for (std::size_t i = 0, guilty = below(count); i < count; ++i) {
      Run& run = made.runs.emplace_back(Run{drawStep(faults && i == guilty), {}, !oneIn(6), true});
      if (!made.isPlain && run.step.fault == Fault::none) run.step.data = run.step.end = own.data, run.live = {own};
      note("cudaLaunchKernel", run.isTraced, launch(run.step, stream, run.isTraced));
    }
    if (!made.isPlain) CALL(true, cudaFreeAsync, own.data, stream);
    CALL(true, cudaStreamEndCapture, stream, &made.graph);
    return made;
  }

  /// For a graph of one node.
  void editNode(Graph& graph, bool faults) {
    cudaGraphNode_t handle = nullptr;
    std::size_t count = 1;
    CALL(true, cudaGraphGetNodes, graph.graph, &handle, &count);
    const Node node(drawStep(faults));
    graph.runs = {{node.step, {}, true, true}};
    graph.executable != nullptr
        ? CALL(true, cudaGraphExecKernelNodeSetParams, graph.executable, handle, &node.parameters)
        : CALL(true, cudaGraphKernelNodeSetParams, handle, &node.parameters);
  }

  void makeGraph(bool faults) {
    if (graph_.executable != nullptr)
      CALL(true, cudaGraphExecDestroy, graph_.executable), CALL(true, cudaGraphDestroy, graph_.graph);
    const std::size_t way = below(4);
    graph_ = capture(way == 0 ? 1 : 1 + below(3), faults && way > 1, way > 1);
    if (hasFailed_) return;
    if (way == 0) editNode(graph_, faults);
    if (cudaGraphNode_t node = nullptr; way == 1) {
      const Graph child = capture(1, faults, false);
      CALL(true, cudaGraphAddChildGraphNode, &node, graph_.graph, nullptr, 0, child.graph);
      graph_.runs.push_back(child.runs[0]);
      graph_.isPlain = false;
    }
    CALL(true, cudaGraphInstantiate, &graph_.executable, graph_.graph, 0);
  }

  void changeGraph(bool faults) {
    if (graph_.executable == nullptr || !graph_.isPlain || oneIn(3)) {
      makeGraph(faults);
    } else if (graph_.runs.size() == 1 && oneIn(2)) {
      editNode(graph_, faults);
    } else {
      const Graph next = capture(graph_.runs.size(), faults, false);
      cudaGraphExecUpdateResultInfo result{};
      if (!hasFailed_ && CALL(true, cudaGraphExecUpdate, graph_.executable, next.graph, &result))
        graph_.runs = next.runs;
    }
  }

  void launchGraph() {
    if (graph_.executable == nullptr || hasFailed_) return;
    CALL(true, cudaGraphLaunch, graph_.executable, anyStream());
    for (const Run& run : graph_.runs) addRun(run);
  }

  void doAnything() {
    cudaEvent_t& event = anyOf(events_);
    const std::vector<std::pair<int, std::function<void()>>> choices{
        {40, [&] { launchOne(false); }},
        {1,
         [&] {
           for (int i = 0; i < 300 && !hasFailed_; ++i) launchOne(false);
         }},
        {8, [&] { allocate(); }},
        {8, [&] { release(); }},
        {14, [&] { replaceStream(streams_[2 + below(3)]); }},
        {14, [&] { CALL(true, cudaStreamSynchronize, anyStream()); }},
        {10, [&] { CALL(true, cudaEventRecord, event, anyStream()); }},
        {6, [&] { CALL(true, cudaEventSynchronize, event); }},
        {4, [&] { CALL(true, cudaStreamWaitEvent, anyStream(), event, 0); }},
        {2, [&] { CALL(true, cudaEventDestroy, event), CALL(true, cudaEventCreate, &event); }},
        {10, [&] { copy(); }},
        {2, [&] { waitForDevice(); }},
        {8, [&] { changeGraph(false); }},
        {8, [&] { launchGraph(); }},
    };
    std::vector<int> weights;
    weights.reserve(choices.size());
    for (const auto& choice : choices) weights.push_back(choice.first);
    choices[std::discrete_distribution<std::size_t>(weights.begin(), weights.end())(random_)].second();
  }

  void plant() {
    if (oneIn(3)) {
      changeGraph(true);
      launchGraph();
    } else {
      launchOne(true);
    }
  }

  /// Driver 580 never lets a thread end if a fault comes while the thread's default stream has work, so it stays.
  void onAnotherThread(const std::function<void()>& act) {
    std::promise<bool> promise;
    std::future<bool> staysBehind = promise.get_future();
    hasUsedOwnStream_ = false;
    account_ += " [";
    std::thread thread([&, promise = std::move(promise)]() mutable {
      act();
      const bool stays = hasUsedOwnStream_ && isOnRealGpu();
      promise.set_value(stays);
      if (stays) std::this_thread::sleep_for(std::chrono::hours(1));
    });
    staysBehind.get() ? thread.detach() : thread.join();
    account_ += hasUsedOwnStream_ ? " in the thread's stream ]" : " ]";
  }

  void play() {
    Buffer& base = live_.emplace_back(Buffer{nullptr, 512});
    GPUCHECK(cudaMalloc(reinterpret_cast<void**>(&base.data), base.bytes));
    GPUCHECK(launch({}, nullptr, false));  // which loads the kernel
    for (std::size_t i = 2; i < streams_.size(); ++i) replaceStream(streams_[i]);
    for (cudaEvent_t& event : events_) GPUCHECK(cudaEventCreate(&event));
    while (freed_.empty() && !hasFailed_) release();
    const std::size_t guilty = below(25);
    for (std::size_t i = 0, count = guilty + 1 + below(15); i < count && !hasFailed_; ++i) {
      const auto act = [&] { i == guilty ? plant() : doAnything(); };
      oneIn(6) ? onAnotherThread(act) : act();
    }
  }

  std::mt19937 random_;
  Truth truth_;
  std::string account_;
  bool hasFailed_ = false;
  bool hasUsedOwnStream_ = false;
  int lastId_ = 0;
  std::array<float, 4> host_{};
  std::vector<Buffer> live_;
  std::vector<Buffer> freed_;
  std::array<Stream, 5> streams_{{{nullptr}, {cudaStreamPerThread}}};
  std::array<cudaEvent_t, 2> events_{};
  Graph graph_;
};

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  if (argc != 3) return 2;
  const auto first = static_cast<unsigned>(std::stoul(argv[1]));
  for (unsigned seed = first; seed < first + std::stoul(argv[2]); ++seed) {
    std::fflush(stdout);
    if (fork() == 0) {
      alarm(20);
      return Program(seed).isReportedSoundly() ? 0 : 1;
    }
    int status = 0;
    wait(&status);
    std::printf(status == 0 ? "sound\n" : "seed %u has failed, with status %#x\n", seed, static_cast<unsigned>(status));
  }
}
