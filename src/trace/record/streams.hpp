// Which stream a call uses, and what becomes of work that is given to it.
#pragma once

#include "trace/intercept/signature.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {

inline constexpr Word perThreadStream = 2;  // cudaStreamPerThread

inline bool isDefault(Word stream) noexcept { return stream <= perThreadStream; }

/// Returns the stream. In a per-thread-stream variant of a function, 0 becomes cudaStreamPerThread.
inline Word streamOf(const Signature& signature, Word stream) noexcept {
  return stream == 0 && signature.hasPerThreadStream ? perThreadStream : stream;
}

Word streamOf(const Invocation& call) noexcept;

/// The current context. It asks the driver each time, since untraced code may have changed it.
void* contextNow();

/// A queue is a number that no other stream, context or thread has, even once the driver reuses the stream's address.
/// It is 0 where that is not known.
struct Destination {
  Word queue = 0;
  void* context = nullptr;
  std::uint64_t capture = 0;   // unless this is 0, the work goes into a graph instead
  bool isCaptureKnown = true;  // the driver does not tell once a fault has come
};

/// Whether work in the legacy default stream is known to wait for this queue.
bool isBlocking(Word queue) noexcept;

/// For a stream that the driver has just accepted. Of one that traced code made, it asks only if `mayBeCaptured`.
Destination destinationOf(Word stream, bool mayBeCaptured);
/// For a stream that a library was given. The library may not have used it, so it may no longer exist.
Destination presumedDestinationOf(Word stream, bool mayBeCaptured);

/// Streams that have joined a capture share its number. 0 if there is none.
std::uint64_t captureOf(Word stream);
/// Asks the driver afresh. The question would break a capture, so the stream must not be in one.
Word queueNow(Word stream);

/// The stream that has this queue, if that is the context's legacy stream or one that traced code made; otherwise 0.
Word streamWith(Word queue, void* context) noexcept;

void rememberStream(Word stream, void* context, bool blocks);
/// Call it before the stream is destroyed, while no other stream can have its address.
void forgetStream(Word stream) noexcept;
void forgetStreams() noexcept;

}  // namespace trace
GPUCHECK_DETAIL_END
