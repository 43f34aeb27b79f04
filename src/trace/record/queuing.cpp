#include "trace/record/queuing.hpp"

#include <cstring>

#include "trace/record/bindings.hpp"
#include "trace/record/captures.hpp"
#include "trace/record/streams.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {
namespace {

/// Completes the thread's draft, and adds it to the log or to its stream's capture.
void queue(const Invocation& call, ThreadState& thread, Work& work, const Destination& destination) {
  work.signature = call.entry->signature;
  work.time = workClock.ofWork();
  work.context = destination.context;
  work.queue = destination.queue;
  if (rarely(destination.capture != 0 || anyCaptureIsOpen())) {
    if (addToCapture(destination, work)) return;
    if (!destination.isCaptureKnown && work.outcome == Outcome::queued) work.outcome = Outcome::perhapsCaptured;
  }
  thread.work.addDraft();
}

struct Launch {
  Word kernel;
  Index3 grid, block;
  Word arguments, stream;
};

template <LaunchForm Form>
Launch launchIn(const Invocation& call) noexcept {
  const Word* words = call.words;
  if constexpr (Form == LaunchForm::shapes) {
    return {words[0], shapeIn(words[1], words[6]), shapeIn(words[2], words[7]), words[3], words[5]};
  } else if constexpr (Form == LaunchForm::numbers) {
    const auto part = [words](int index) { return static_cast<std::uint32_t>(words[index]); };
    return {words[0], {part(1), part(2), part(3)}, {part(4), part(5), part(6)}, words[9], words[8]};
  } else {
    // The runtime's and the driver's launch configurations start alike, and have their stream in the same place.
    struct Configuration {
      Index3 grid, block;
      Word sharedMemory, stream;
    };
    const auto& configuration = at<Configuration>(words[0]);
    return {words[1], configuration.grid, configuration.block, words[2], configuration.stream};
  }
}

/// Returns how many bytes it has copied.
std::uint16_t copyArguments(void* const* arguments, const Kernel& kernel, Work& work) noexcept {
  char* to = work.bytes.data();
  for (const std::uint16_t* size = kernel.keptSizes.data(); *size != 0; to += *size++, ++arguments) {
    // With a constant size, the copy is one instruction.
    if (*size == sizeof(Word)) {
      std::memcpy(to, *arguments, sizeof(Word));
    } else if (rarely(*size != sizeof(int))) {
      std::memcpy(to, *arguments, *size);
    } else {
      std::memcpy(to, *arguments, sizeof(int));
    }
  }
  return static_cast<std::uint16_t>(to - work.bytes.data());
}

template <LaunchForm Form>
void rememberLaunchOf(const Invocation& call, ThreadState& thread, Outcome outcome) {
  const bool contextIsSound = outcome == Outcome::queued;
  const Kernel& kernel = thread.kernels.kernelOf(call, launchIn<Form>(call).kernel, contextIsSound, thread.spareStack);
  Work& work = thread.work.draft();
  // The launch functions are reached through the toolkit's templates.
  work.place = rarely(call.launchLine == 0 || kernel.belongsToLibrary) ? thread.placeOf(call)
                                                                       : Place{call.launchLine, nullptr, eraNow()};
  work.outcome = outcome;
  work.kernel = &kernel;
  const Launch launch = launchIn<Form>(call);
  work.grid = launch.grid;
  work.block = launch.block;
  work.size = rarely(launch.arguments == 0) ? 0 : copyArguments(&at<void*>(launch.arguments), kernel, work);
  queue(call, thread, work, destinationOf(streamOf(*call.entry->signature, launch.stream), anyCaptureIsOpen()));
}

__attribute__((noinline, flatten)) void rememberOtherLaunch(const Invocation& call, ThreadState& thread,
                                                            Outcome outcome) {
  if (call.entry->signature->launch == LaunchForm::numbers) {
    rememberLaunchOf<LaunchForm::numbers>(call, thread, outcome);
  } else {
    rememberLaunchOf<LaunchForm::configuration>(call, thread, outcome);
  }
}

}  // namespace

void rememberLaunch(const Invocation& call, ThreadState& thread, Outcome outcome) {
  if (rarely(call.entry->signature->launch != LaunchForm::shapes)) {
    rememberOtherLaunch(call, thread, outcome);
  } else {
    rememberLaunchOf<LaunchForm::shapes>(call, thread, outcome);
  }
}

void rememberQueued(const Invocation& call, ThreadState& thread, Outcome outcome) {
  const Signature& signature = *call.entry->signature;
  const std::optional<Binding> binding = signature.stream < 0 ? bindings.of(handleIn(call)) : Binding{streamOf(call)};
  Work& work = thread.work.draft();
  work.place = thread.placeOf(call);
  work.kernel = nullptr;
  work.outcome = outcome;
  work.pointerMode =
      static_cast<std::int8_t>(binding && signature.stream < 0 ? static_cast<int>(binding->pointerMode) : -1);
  std::memcpy(work.bytes.data(), call.words, signature.wordCount * sizeof(Word));
  const auto ask = !signature.does(trait::queues) && outcome == Outcome::queued ? destinationOf : presumedDestinationOf;
  queue(call, thread, work, binding ? ask(binding->stream, anyCaptureIsOpen()) : Destination{0, contextNow()});
}

}  // namespace trace
GPUCHECK_DETAIL_END
