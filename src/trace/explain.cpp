#include "trace/explain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "diagnosis/diagnose.hpp"
#include "evidence/driver.hpp"
#include "render/names.hpp"
#include "support/text.hpp"
#include "trace/attribution.hpp"
#include "trace/host_symbols.hpp"
#include "trace/rules.hpp"
#include "trace/suspect_lines.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {
namespace {

struct Findings {
  Stack stack;
  std::shared_ptr<const FailedCall> failed{};
  bool wasPending = false;
  std::vector<BrokenRule> rules{};
  std::vector<Holding> holdings{};
  std::shared_ptr<const Suspects> suspects{};
};

std::string nameOf(const FailedCall& failed) {
  const Function& function = failed.call.signature->function;
  if (!function.does(trait::launches)) return std::string(function.name);
  return "the launch" + (failed.kernel.empty() ? "" : " of " + shortened(failed.kernel));
}

/// Whether a pointer or a handle is worth a line although no rule speaks of it.
bool standsOut(const Value& value, const Signature& signature) {
  using Is = Pointer::Is;
  if (!value.pointer) return value.handle && value.handle->end.wasReset;
  const Is is = value.pointer->is;
  const bool isMoved = contains(signature.function.name, "Memcpy") || signature.does(trait::frees);
  return is == Is::freed || is == Is::unmapped || (isMoved && is != Is::unknown && is != Is::null);
}

/// The numbers and choices. JSON has the pointers and the handles too.
std::string valuesText(const Snapshot& call) {
  std::string text;
  std::string_view owner;
  for (const Value& value : call.values) {
    const bool isAddress = value.parameter.kind == Kind::pointer || value.parameter.kind == Kind::handle;
    if (isAddress && !startsWith(value.text, "\"") && (value.number != 0 || value.parameter.noun == "stream")) continue;
    std::string_view name = value.name;
    if (value.isField()) {
      const std::string_view next = takeUntil(name, '.');
      if (next != owner) text += fmt::format("{} {}:", text.empty() ? "" : ";", owner = next);
    }
    text += fmt::format(" {}={}", name, value.text);
  }
  return std::string(trimmed(text));
}

bool asksForOneSize(const Snapshot& call) noexcept {
  return call.signature->size == 1 && call.signature->does(trait::allocatesDevice | trait::allocatesHost);
}

void addCall(const Findings& findings, Details& details) {
  const FailedCall& failed = *findings.failed;
  const Snapshot& call = failed.call;
  Traced& traced = details.traced;
  Diagnosis& diagnosis = details.diagnosis;
  const std::vector<SourceFrame> frames = failed.frames();
  traced.function = call.signature->function.name;
  if (!frames.empty()) traced.place = frames.front();
  for (const Value& value : call.values) traced.arguments.push_back({value.name, value.text, value.description()});

  // The headline shows the call already if the check's text names it.
  const bool isShown = details.call.origin != Origin::beforeLaunch &&
                       (calleeIn(details.expression.get()) == traced.function ||
                        (call.signature->does(trait::launches) && contains(details.expression.get(), "<<<")));
  const std::string place = frames.empty() ? "" : " " + placeText(frames, false);
  const std::string values = valuesText(call);
  const std::string lead = isShown ? "" : nameOf(failed) + place + (values.empty() ? "" : ": ");
  const bool isAskedFor = isShown && diagnosis.cause == Cause::outOfMemory && asksForOneSize(call);  // under `seen`
  if (!(lead + values).empty() && !isAskedFor) traced.lines.push_back({"call", lead + values});

  for (const BrokenRule& broken : findings.rules) {
    const std::string finding = broken.fill(broken.rule->finding, call);
    if (&broken == findings.rules.data() && diagnosis.cause != Cause::earlierError) {
      diagnosis.summary = finding;
      diagnosis.repeatsStatus = false;
      if (!broken.rule->advice.empty()) diagnosis.advice = broken.fill(broken.rule->advice, call);
    } else if (diagnosis.seen.size() < 3) {
      diagnosis.seen.push_back(finding);
    }
  }
  for (const Value& value : call.values)
    if (findings.rules.empty() && standsOut(value, *call.signature))
      diagnosis.seen.push_back(fmt::format("{} is {}", value.name, value.description()));
  diagnosis.seen.insert(diagnosis.seen.end(), failed.words.begin(), failed.words.end());
  if (!failed.words.empty() && call.signature->does(trait::loadsCode)) diagnosis.advice.clear();  // it was to get them
  for (const Capture& capture : failed.captures)
    if (diagnosis.cause == Cause::captureViolation)
      diagnosis.seen.push_back(fmt::format("a capture in {} was begun {}{}",
                                           enumeratorName("cudaStreamCaptureMode", capture.mode),
                                           placeText(capture.place), capture.thread != 0 ? " by another thread" : ""));
}

void addHoldings(const Findings& findings, Diagnosis& diagnosis) {
  const Snapshot* call = findings.failed ? &findings.failed->call : nullptr;
  if (call != nullptr && asksForOneSize(*call))
    diagnosis.seen.insert(diagnosis.seen.begin(),
                          "the call asked for " + bytesText(static_cast<std::uint64_t>(call->values[1].number)));

  // Stacks that differ only further out read the same.
  std::vector<std::pair<std::string, Holding>> lines;
  std::uint64_t total = 0;
  for (const Holding& holding : findings.holdings) {
    const std::string place = placeText(holding.place);
    auto line = std::find_if(lines.begin(), lines.end(), [&](const auto& l) { return l.first == place; });
    if (line == lines.end()) line = lines.insert(line, {place, {}});
    line->second.bytes += holding.bytes;
    line->second.count += holding.count;
    total += holding.bytes;
  }
  std::stable_sort(lines.begin(), lines.end(),
                   [](const auto& a, const auto& b) { return a.second.bytes > b.second.bytes; });
  for (std::size_t i = 0; i < std::min<std::size_t>(lines.size(), 3); ++i) {
    const auto& [place, holding] = lines[i];
    if (holding.bytes >= total / 100)
      diagnosis.seen.push_back(fmt::format("{} in {} live allocation{} made {}", bytesText(holding.bytes),
                                           holding.count, holding.count == 1 ? "" : "s", place));
  }
}

void addCallers(const Stack& stack, Details& details) {
  std::vector<SourceFrame> frames = userFrames(stack);
  // The headline has the check's own frame. Only a kernel's host stub can come before it.
  const auto isOwn = [&](const SourceFrame& frame) {
    return frame.file.empty()
               ? contains(frame.function, details.function.get())
               : baseName(frame.file) == baseName(details.file.get()) && std::abs(frame.line - details.line) <= 3;
  };
  const bool hasStub = frames.size() > 1 && details.call.origin != Origin::call && isOwn(frames[1]);
  if (hasStub || (!frames.empty() && isOwn(frames[0])))
    frames.erase(frames.begin(), frames.begin() + (hasStub ? 2 : 1));
  constexpr std::size_t mostInText = 5;
  std::string text;
  for (std::size_t i = 0; i < std::min(frames.size(), mostInText); ++i)
    text += (i == 0 ? "" : ", ") + frameText(frames[i]);
  if (frames.size() > mostInText) text += fmt::format(", and {} more", frames.size() - mostInText);
  if (!text.empty()) details.traced.lines.push_back({"from", text});
  details.traced.callers = std::move(frames);
}

void complete(const Findings& findings, Details& details) {
  // In a dead context, the call that only noticed is beside the point.
  if (findings.failed && !isFault(details.diagnosis.cause)) addCall(findings, details);
  if (details.diagnosis.cause == Cause::outOfMemory) addHoldings(findings, details.diagnosis);
  if (findings.suspects) addSuspects(*findings.suspects, details);
  addCallers(findings.stack, details);
}

/// Knowing the call, the core's rules may say more, and the trace's own more still.
void rediagnose(Details& details, LastFailure& last, Findings& findings) {
  const Snapshot& call = findings.failed->call;
  Diagnosis& diagnosis = details.diagnosis;
  const bool isOwnLaunch = details.call.origin != Origin::call && call.signature->does(trait::launches);
  if (details.call.origin != Origin::beforeLaunch) {
    if (last.evidence) details.evidence = *last.evidence;
    if (findings.failed->log) details.evidence.log = *findings.failed->log;
    Call seen = details.call;
    if (!isOwnLaunch) seen.callee = call.signature->function;
    // <<<>>> cannot be given bad arguments, only a bad configuration.
    if (startsWith(call.signature->function.name, "__"))
      seen = {seen.library,        seen.status, seen.condition, std::max(seen.origin, Origin::launch),
              seen.runtimeVersion, "<<<>>>"};
    diagnosis = diagnose(seen, details.evidence);
  }
  const Cause cause = diagnosis.cause;
  const bool isRefusal = cause == Cause::badArgument || cause == Cause::unknown || cause == Cause::earlierError ||
                         (cause == Cause::noVisibleDevice && details.evidence.deviceCount > 0);
  if (isRefusal || cause == Cause::outOfMemory)
    findings.rules = brokenRules(call, isRefusal ? Rule::Explains::refusal : Rule::Explains::shortage);
  if (!findings.rules.empty() && cause == Cause::outOfMemory) diagnosis = {Cause::badArgument};
  if (!findings.rules.empty() && cause == Cause::unknown) diagnosis.cause = Cause::badArgument;
  const bool isVague = diagnosis.cause == Cause::badArgument || diagnosis.cause == Cause::unknown;
  if (findings.wasPending && isVague && !call.signature->does(trait::launches)) {
    diagnosis.cause = Cause::earlierError;
    diagnosis.summary = "an earlier call left this error pending";
    diagnosis.repeatsStatus = false;
  }
}

}  // namespace

void explain(Details& details) {
  ThreadState* thread = threadState();
  if (thread == nullptr) return;
  auto findings = std::make_shared<Findings>(Findings{stackFrom(0)});
  const bool isInjected = details.call.origin == Origin::injected;
  const Attribution attribution = isInjected ? Attribution() : attribute(details, *thread, findings->stack);
  if (LastFailure* last = attribution.failure) {
    findings->failed = last->failed;
    findings->wasPending = attribution.wasPending;
    if (!attribution.wasPending && details.call.callee) findings->stack = last->failed->stack;
    rediagnose(details, *last, *findings);
    // The trace's own report of a call leaves it to a check that may follow.
    last->isSpent = !thread->isInside;
    if (thread->isInside) last->evidence = details.evidence;
  }
  const Diagnosis& diagnosis = details.diagnosis;
  if (diagnosis.cause == Cause::outOfMemory && !isInjected) {
    constexpr std::size_t mostPlaces = 32;
    const Driver* driver = loadedDriver();
    const bool onHost = findings->failed && findings->failed->call.signature->does(trait::allocatesHost);
    findings->holdings = holdings(onHost, driver != nullptr && !onHost ? currentContext(*driver) : nullptr);
    findings->holdings.resize(std::min(findings->holdings.size(), mostPlaces));
  }
  if (diagnosis.blamesKernel && !isInjected) findings->suspects = suspectsNow();
  details.completions.emplace_back([findings](Details& whole) { complete(*findings, whole); });
}

}  // namespace trace
GPUCHECK_DETAIL_END
