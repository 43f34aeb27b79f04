#include "trace/record/captures.hpp"

#include <algorithm>

GPUCHECK_DETAIL_BEGIN
namespace trace {
namespace {

struct OpenCaptures {
  SpinLock lock;
  std::vector<std::pair<Capture, CapturedWork>> all;
};

std::atomic<std::size_t> openCaptureCount{0};
std::atomic<std::uint64_t> graphEdits{0};

}  // namespace

bool anyCaptureIsOpen() noexcept { return openCaptureCount.load(std::memory_order_relaxed) != 0; }

std::vector<Capture> openCaptures() {
  auto& captures = singleton<OpenCaptures>();
  const SpinLock::Held held(captures.lock);
  std::vector<Capture> open;
  open.reserve(captures.all.size());
  for (const auto& entry : captures.all) open.push_back(entry.first);
  return open;
}

void beginCapture(Capture capture) {
  endCapture(capture.stream);  // if untraced code ended the last one
  capture.id = captureOf(capture.stream);
  capture.queue = presumedDestinationOf(capture.stream, false).queue;
  auto& captures = singleton<OpenCaptures>();
  const SpinLock::Held held(captures.lock);
  captures.all.emplace_back(capture, CapturedWork{{}, capture.id == 0, graphEdits});
  openCaptureCount = captures.all.size();
}

__attribute__((noinline)) bool addToCapture(const Destination& destination, const Work& work) {
  constexpr std::size_t mostCaptured = 4096;
  auto& captures = singleton<OpenCaptures>();
  const SpinLock::Held held(captures.lock);
  for (auto& [capture, captured] : captures.all) {
    const bool isStray = destination.capture == 0 && destination.queue == 0;  // any capture may have taken it
    const bool isOwn = capture.id != 0 && destination.isCaptureKnown
                           ? capture.id == destination.capture
                           : capture.queue != 0 && capture.queue == destination.queue;
    if (isStray || (isOwn && captured.items.size() == mostCaptured)) captured.isIncomplete = true;
    if (!isOwn) continue;
    if (captured.items.size() < mostCaptured) captured.items.push_back(work);
    return true;
  }
  return destination.capture != 0;
}

std::shared_ptr<const CapturedWork> endCapture(Word stream) {
  auto& captures = singleton<OpenCaptures>();
  const SpinLock::Held held(captures.lock);
  const auto found = std::find_if(captures.all.begin(), captures.all.end(), [stream](const auto& entry) {
    return entry.first.stream == stream && (stream != perThreadStream || entry.first.thread == currentThread());
  });
  if (found == captures.all.end()) return nullptr;
  found->second.items.shrink_to_fit();
  auto work = std::make_shared<const CapturedWork>(std::move(found->second));
  captures.all.erase(found);
  openCaptureCount = captures.all.size();
  return work;
}

void noteGraphEdit() noexcept { ++graphEdits; }

bool mayBeEdited(const CapturedWork& work) noexcept { return work.editsBefore != graphEdits; }

}  // namespace trace
GPUCHECK_DETAIL_END
