#include "trace/history.hpp"

#include <algorithm>
#include <cstring>

#include "evidence/driver.hpp"
#include "model/call.hpp"
#include "platform/environment.hpp"
#include "support/memory.hpp"
#include "trace/bindings.hpp"

namespace gpucheck::detail::trace {
namespace {

void* contextNow() {
  static std::atomic<const Driver*> known{nullptr};
  const Driver* driver = known.load(std::memory_order_acquire);
  if (driver == nullptr) known = driver = loadedDriver();
  return driver != nullptr ? currentContext(*driver) : nullptr;
}

/// The call's stream, with the default one spelled out where it is the thread's own.
Word streamOf(const Signature& signature, Word stream) noexcept {
  return stream == 0 && signature.hasPerThreadStream ? perThreadStream : stream;
}

Word streamOf(const Invocation& call) noexcept {
  const Signature& signature = *call.entry->signature;
  return streamOf(signature, signature.stream >= 0 ? call.words[signature.stream] : 0);
}

/// A number for a stream that no other context or thread shares.
Word queueOf(Word stream, void* context) noexcept {
  if (stream > perThreadStream) return stream;
  return reinterpret_cast<Word>(context) + 1 + (stream == perThreadStream ? currentThread() : 0);
}

Word handleIn(const Invocation& call, std::size_t index) noexcept {
  return static_cast<Word>(call.entry->signature->parameters[index].numberIn(call.words[index]));
}

template <class Fill>
void queue(const Invocation& call, ThreadState& thread, std::optional<Word> stream, Place place, Fill fill) {
  void* context = contextNow();
  const auto fillAll = [&](Work& work) {
    work.signature = call.entry->signature;
    work.kernel = nullptr;
    work.place = place;
    work.time = workClock.ofWork();
    work.context = context;
    work.queue = stream ? queueOf(*stream, context) : 0;
    fill(work);
  };
  if (anyCaptureIsOpen() && stream) {
    Work work{};
    fillAll(work);
    if (addToCapture(*stream, work)) return;
  }
  thread.work.add(fillAll);
}

struct LaunchShape {
  Index3 grid;
  Index3 block;
  Word stream;
};

LaunchShape shapeOf(const Invocation& call) noexcept {
  const Signature& signature = *call.entry->signature;
  const Word* words = call.words;
  if (signature.kernel == 1) {
    // The runtime's and the driver's configurations start alike, and have their stream in the same place.
    struct Configuration {
      Index3 grid, block;
      Word sharedMemory, stream;
    };
    const auto& configuration = at<Configuration>(words[0]);
    return {configuration.grid, configuration.block, streamOf(signature, configuration.stream)};
  }
  if (signature.parameters[1].kind == Kind::shape) return {at<Index3>(words[1]), at<Index3>(words[2]), streamOf(call)};
  const auto part = [words](int index) { return static_cast<std::uint32_t>(words[index]); };
  return {{part(1), part(2), part(3)}, {part(4), part(5), part(6)}, streamOf(call)};
}

__attribute__((noinline, flatten)) void rememberLaunch(const Invocation& call, ThreadState& thread,
                                                       bool contextIsSound) {
  const Kernel& kernel = thread.kernels.kernelOf(call, contextIsSound);
  const LaunchShape shape = shapeOf(call);
  const Word line = std::exchange(thread.launchLine, 0);
  // The launch functions are reached through the toolkit's templates.
  const Place place = line != 0 && !kernel.isLibrarys ? Place{line} : thread.places.placeOf(call);
  const auto* arguments = static_cast<void* const*>(pointerIn(call.words[call.entry->signature->kernelArguments]));
  queue(call, thread, shape.stream, place, [&](Work& work) {
    work.kernel = &kernel;
    work.grid = shape.grid;
    work.block = shape.block;
    std::size_t used = 0;
    for (std::size_t i = 0; arguments != nullptr && i < kernel.sizes.size() && used < Work::room; ++i) {
      const std::size_t size = std::min<std::size_t>(kernel.sizes[i], Work::room - used);
      // With a constant size, the copy is one instruction.
      if (size == sizeof(Word)) {
        std::memcpy(&work.bytes[used], arguments[i], sizeof(Word));
      } else if (size == sizeof(int)) {
        std::memcpy(&work.bytes[used], arguments[i], sizeof(int));
      } else {
        std::memcpy(&work.bytes[used], arguments[i], size);
      }
      used += size;
    }
    work.size = static_cast<std::uint32_t>(used);
  });
}

__attribute__((noinline, flatten)) void rememberQueued(const Invocation& call, ThreadState& thread) {
  const Signature& signature = *call.entry->signature;
  const std::optional<Binding> binding =
      signature.stream < 0 ? bindings.of(handleIn(call, 0)) : Binding{streamOf(call)};
  queue(call, thread, binding ? std::optional(binding->stream) : std::nullopt, thread.places.placeOf(call),
        [&](Work& work) {
          work.pointerMode = binding ? static_cast<int>(binding->pointerMode) : -1;
          std::memcpy(work.bytes.data(), call.words, signature.parameters.size() * sizeof(Word));
        });
}

void rememberWait(const Invocation& call, ThreadState& thread) {
  constexpr std::uint32_t deviceToHost = 2;
  const Signature& signature = *call.entry->signature;
  if (signature.does(trait::waitsForDevice)) {
    thread.work.finishContext(contextNow(), call.moment);
  } else if (signature.does(trait::waitsForEvent)) {
    if (const auto [where, time] = lastRecordOf(call.words[0]); time != 0) thread.work.finishQueue(where, time);
  } else if (signature.does(trait::waitsForStream) || signature.function.name == "cuMemcpyDtoH" ||
             (signature.copyKind >= 0 && static_cast<std::uint32_t>(call.words[signature.copyKind]) == deviceToHost)) {
    // Other copies may return before the GPU has got to them.
    const Word stream = streamOf(call);
    thread.work.finishQueue(queueOf(stream, stream > perThreadStream ? nullptr : contextNow()), call.moment);
  }
}

__attribute__((noinline)) void rememberAllocation(const Invocation& call, ThreadState& thread) {
  const Signature& signature = *call.entry->signature;
  const Word* words = call.words;
  const bool isGiven = signature.parameters[0].type == "void*";  // to be pinned
  const bool isPitched = signature.size == 2;
  const std::uint64_t size = isPitched ? at<Word>(words[1]) * words[3] : words[signature.size];
  addAllocation({isGiven ? words[0] : at<Word>(words[0]),
                 size,
                 &signature,
                 thread.places.placeOf(call),
                 ticks(),
                 contextNow(),
                 {}});
}

__attribute__((noinline)) void rememberHandle(const Invocation& call, ThreadState& thread) {
  const Signature& signature = *call.entry->signature;
  const auto index = static_cast<std::size_t>(std::max(signature.product, 0));
  const Parameter& parameter = signature.parameters[index];
  if (signature.product >= 0 && call.words[index] == 0) return;
  Handle handle;
  handle.key = signature.product >= 0 ? parameter.handleAt(call.words[index]) : handleIn(call, 0);
  handle.noun = parameter.noun;
  handle.madeBy = &signature;
  std::copy_n(call.words, std::min(signature.parameters.size(), handle.madeWith.size()), handle.madeWith.begin());
  handle.madeAt = thread.places.placeOf(call);
  handle.time = ticks();
  // The libraries' descriptors outlive a context.
  handle.context = signature.function.library <= GPUCHECK_LIBRARY_DRIVER ? contextNow() : nullptr;
  if (signature.does(trait::creates) && !signature.does(trait::describes)) bindings.set(handle.key, {});
  if (signature.function.library == GPUCHECK_LIBRARY_CUSPARSE) handle.pointsSince = workClock.ofWait();
  if (signature.does(trait::endsCapture)) handle.work = endCapture(streamOf(call));
  const Word key = handle.key;
  addHandle(std::move(handle));
  if (signature.does(trait::instantiates))
    if (const std::optional<Handle> graph = handleNamed(call.words[1])) setWork(key, graph->work);
}

End endOf(const Invocation& call, ThreadState& thread) {
  return {thread.places.placeOf(call), call.ticks, call.moment, call.entry->signature->does(trait::destroysContext)};
}

__attribute__((noinline)) void rememberOther(const Invocation& call, ThreadState& thread) {
  const Signature& signature = *call.entry->signature;
  const Word* words = call.words;
  if (signature.does(trait::bindsStream | trait::setsPointerMode)) {
    std::optional<Binding> binding = bindings.of(handleIn(call, 0));
    if (!binding) return;
    (signature.does(trait::bindsStream) ? binding->stream : binding->pointerMode) = handleIn(call, 1);
    bindings.set(handleIn(call, 0), *binding);
  } else if (signature.does(trait::recordsEvent)) {
    const Word stream = streamOf(call);
    noteRecord(words[0], queueOf(stream, stream > perThreadStream ? nullptr : contextNow()), call.moment);
  } else if (signature.does(trait::repoints)) {
    noteRepointing(words[0]);
  } else if (signature.does(trait::frees)) {
    endAllocation(words[0], endOf(call, thread));
  } else if (signature.does(trait::destroys)) {
    endHandle(handleIn(call, 0), endOf(call, thread));
  } else if (signature.does(trait::destroysContext)) {
    endContext(call.context, endOf(call, thread));
    thread.work.finishContext(call.context, call.moment);
  } else if (signature.does(trait::beginsCapture)) {
    beginCapture({0, streamOf(call), currentThread(), thread.places.placeOf(call), static_cast<int>(words[1])});
  } else if (signature.does(trait::instantiates)) {
    const std::optional<Handle> graph = handleNamed(words[1]);
    setWork(words[0], graph ? graph->work : nullptr);
  }
}

}  // namespace

void prepare(Invocation& call) noexcept {
  const Signature& signature = *call.entry->signature;
  call.moment = workClock.ofWait();
  if (signature.does(trait::frees | trait::destroys | trait::destroysContext)) call.ticks = ticks();
  if (signature.does(trait::destroysContext))
    ifMemoryAllows([&] { call.context = signature.parameters.empty() ? contextNow() : pointerIn(call.words[0]); });
  if (signature.does(trait::unloadsCode | trait::destroysContext)) forgetKernelHandles();
}

void remember(const Invocation& call, ThreadState& thread) noexcept {
  const Signature& signature = *call.entry->signature;
  ifMemoryAllows([&] {
    if (signature.does(trait::configuresLaunch)) {
      thread.launchLine = call.returnAddress;
    } else if (signature.does(trait::launches)) {
      rememberLaunch(call, thread, true);
    } else if (signature.does(trait::queues | trait::launchesGraph)) {
      rememberQueued(call, thread);
    } else if (signature.does(trait::waits) && !signature.does(trait::frees)) {
      rememberWait(call, thread);
    } else if (signature.does(trait::allocatesDevice | trait::allocatesHost)) {
      rememberAllocation(call, thread);
    } else if (signature.does(trait::makes | trait::describes)) {
      rememberHandle(call, thread);
    } else {
      rememberOther(call, thread);
    }
  });
}

void rememberFailed(const Invocation& call, ThreadState& thread, int status) {
  const Signature& signature = *call.entry->signature;
  const auto code = static_cast<DriverStatus>(status);
  if (signature.does(trait::endsCapture) && code != DriverStatus::streamCaptureWrongThread) endCapture(streamOf(call));
  // Only a blocking launch can return its own fault.
  if (signature.does(trait::launches) && endsContext(status) && variable("CUDA_LAUNCH_BLOCKING") == "1")
    if (static std::atomic<bool> isFirst{true}; isFirst.exchange(false)) rememberLaunch(call, thread, false);
  thread.launchLine = 0;
}

}  // namespace gpucheck::detail::trace
