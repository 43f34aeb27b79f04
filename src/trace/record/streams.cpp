#include "trace/record/streams.hpp"

#include "evidence/driver.hpp"
#include "trace/record/containers.hpp"
#include "trace/record/thread.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {
namespace {

/// Read without a lock. A stream whose slot is taken is not known.
struct KnownStream {
  std::atomic<Word> stream{0};
  std::atomic<void*> context{nullptr};
  std::atomic<Word> queue{0};
};

constexpr unsigned streamBits = 10;
std::array<KnownStream, 1U << streamBits> knownStreams;
SpinLock changingStreams;

std::atomic<const Driver*> knownDriver{nullptr};

__attribute__((cold, noinline)) const Driver* findDriver() {
  onSpareStack([] { knownDriver = loadedDriver(); });
  return knownDriver;
}

const Driver* driverNow() {
  const Driver* driver = knownDriver.load(std::memory_order_acquire);
  return driver != nullptr ? driver : findDriver();
}

// The queue of a default stream is an address. Any other's has this mark, the driver's number, and whether it blocks.
constexpr Word madeQueue = Word{1} << 62U;
constexpr Word blockingQueue = 1;

/// The system gives a thread's identity to a later one, and the first one's work may still be running.
__attribute__((noinline)) Word ownNumber() noexcept {
  constexpr Word most = (madeQueue >> 48U) - 1;
  static std::atomic<Word> count{0};
  static thread_local const Word number = count++ % most + 1;
  return number;
}

Word defaultQueue(Word stream, void* context) noexcept {
  return reinterpret_cast<Word>(context) + 1 + (stream == perThreadStream ? ownNumber() << 48U : 0);
}

Word askQueue(Word stream) {
  const Driver* driver = driverNow();
  unsigned long long id = 0;
  return driver != nullptr && succeeded(driver->streamGetId(pointerIn(stream), &id)) ? madeQueue | id << 1U : 0;
}

__attribute__((noinline)) Destination withCapture(Destination destination, Word stream) {
  const Driver* driver = driverNow();
  cu::CUstreamCaptureStatus status = cu::noCapture;
  std::uint64_t id = 0;
  // The legacy stream is never captured, and asking about it during a capture is an error.
  if (stream >= perThreadStream && driver != nullptr)
    destination.isCaptureKnown =
        succeeded(driver->streamGetCaptureId(pointerIn(stream), &status, &id, nullptr, nullptr, nullptr));
  destination.capture = status != cu::noCapture ? id + 1 : 0;
  return destination;
}

/// The queue is 0 unless the stream is a default one, or traced code made it.
Destination knownDestinationOf(Word stream, bool mayBeCaptured) {
  const KnownStream& known = knownStreams[hashOf(stream, streamBits)];
  Destination found;
  if (isDefault(stream)) {
    found.context = contextNow();
    found.queue = defaultQueue(stream, found.context);
  } else if (known.stream.load(std::memory_order_acquire) == stream) {
    found = {known.queue.load(std::memory_order_relaxed), known.context.load(std::memory_order_relaxed)};
  }
  return rarely(mayBeCaptured) && found.queue != 0 ? withCapture(found, stream) : found;
}

__attribute__((noinline)) Destination askDestination(Word stream) {
  Destination asked = withCapture({0, contextNow()}, stream);
  if (asked.capture == 0) asked.queue = askQueue(stream);
  return asked;
}

}  // namespace

Word streamOf(const Invocation& call) noexcept {
  const Signature& signature = *call.entry->signature;
  return streamOf(signature, signature.stream >= 0 ? call.words[signature.stream] : 0);
}

__attribute__((noinline)) void* contextNow() {
  const Driver* driver = driverNow();
  return driver != nullptr ? currentContext(*driver) : nullptr;
}

bool isBlocking(Word queue) noexcept { return queue < madeQueue ? queue != 0 : (queue & blockingQueue) != 0; }

Destination destinationOf(Word stream, bool mayBeCaptured) {
  const Destination known = knownDestinationOf(stream, mayBeCaptured);
  return rarely(known.queue == 0) ? askDestination(stream) : known;
}

Destination presumedDestinationOf(Word stream, bool mayBeCaptured) {
  const Destination known = knownDestinationOf(stream, mayBeCaptured);
  return known.queue != 0 ? known : Destination{0, contextNow()};
}

std::uint64_t captureOf(Word stream) { return withCapture({}, stream).capture; }

Word queueNow(Word stream) {
  if (isDefault(stream)) return defaultQueue(stream, contextNow());
  const Word queue = askQueue(stream);
  const Word known = knownDestinationOf(stream, false).queue;
  if ((known & ~blockingQueue) == queue) return known;
  if (known != 0) forgetStream(stream);  // untraced code has replaced it
  return queue;
}

Word streamWith(Word queue, void* context) noexcept {
  constexpr Word legacyStream = 1;
  if (queue == defaultQueue(legacyStream, context)) return legacyStream;
  for (const KnownStream& known : knownStreams)
    if (known.queue == queue) return known.stream;
  return 0;
}

void rememberStream(Word stream, void* context, bool blocks) {
  const Word queue = askQueue(stream);
  KnownStream& known = knownStreams[hashOf(stream, streamBits)];
  const SpinLock::Held held(changingStreams);
  if (queue == 0 || (known.stream != 0 && known.stream != stream)) return;
  known.context = context;
  known.queue = queue | (blocks ? blockingQueue : 0);
  known.stream = stream;
}

void forgetStream(Word stream) noexcept {
  knownStreams[hashOf(stream, streamBits)].stream.compare_exchange_strong(stream, 0);
}

void forgetStreams() noexcept {
  const SpinLock::Held held(changingStreams);
  for (KnownStream& known : knownStreams) known.stream = 0;
}

}  // namespace trace
GPUCHECK_DETAIL_END
