#include "trace/explain/suspect_lines.hpp"

#include <algorithm>

#include "common/kernel_arguments.hpp"
#include "common/names.hpp"
#include "support/format.hpp"
#include "trace/explain/address_lines.hpp"
#include "trace/explain/choice.hpp"
#include "trace/explain/doubts.hpp"
#include "trace/inspect/host_symbols.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {
namespace {

std::string launchText(const Work& work) {
  const std::string_view name = work.kernel->name;
  const std::vector<std::string_view> types = parameterTypes(name);
  std::string text = fmt::format("{}<<<{}, {}>>>(", name.empty() ? "a kernel" : shortened(bareName(name)),
                                 shapeText(work.grid), shapeText(work.block));
  std::string_view rest(work.bytes.data(), work.size);
  const std::vector<std::uint32_t>& sizes = work.kernel->sizes;
  for (std::size_t i = 0; i < std::max(sizes.size(), types.size()); ++i) {
    const std::size_t size = i < sizes.size() ? sizes[i] : SIZE_MAX;
    text += i == 0 ? "" : ", ";
    text += size <= rest.size() ? kernelArgumentText(i < types.size() ? types[i] : "", rest.substr(0, size)) : "...";
    if (size > rest.size()) break;
    rest.remove_prefix(size);
  }
  return text + ")";
}

/// The pointers and the numbers, with those of each descriptor in braces.
std::string argumentsText(const Snapshot& call, std::optional<Name> owner) {
  std::string text;
  for (const Value& value : call.values) {
    const Kind kind = value.parameter.kind;
    if (value.owner != owner || kind == Kind::choice || isAmong(value.parameter.noun, "handle stream")) continue;
    const std::string fields = kind == Kind::handle && !owner ? argumentsText(call, value.parameter.name) : "";
    if (kind != Kind::handle || !fields.empty())
      text += fmt::format(" {}={}", value.ownName(), fields.empty() ? value.text : "{" + fields + "}");
  }
  return std::string(trimmed(text));
}

std::string callText(const Snapshot& call) {
  if (call.signature->does(trait::callsBack)) {
    // A trail's address stands for the instruction before it.
    const std::vector<SourceFrame> frames = userFrames({{static_cast<Word>(call.values[1].number) + 1}});
    const std::string name = frames.empty() ? call.values[1].text : shortened(frames.back().function);
    return fmt::format("the host function {}, queued", name.empty() ? frameText(frames.back()) : name);
  }
  return fmt::format("{}({})", call.signature->name,
                     call.signature->does(trait::launchesGraph) ? "..." : argumentsText(call, std::nullopt));
}

void addFindings(const WeighedSuspect& weighed, const std::string& whose, Addenda& addenda) {
  for (const BrokenRule& rule : weighed.rules) addenda.seen.push_back(whose + rule.finding());
  if (!weighed.rules.empty()) addenda.advice.emplace_back(weighed.rules[0].advice);
  // If no pointer is odd, the sizes of a lone suspect's allocations at least show how large an index may be.
  const Doubt least =
      whose.empty() && weighed.doubt != Doubt::strong ? Doubt::none : std::max(weighed.doubt, Doubt::slight);
  int shown = 0;
  for (const auto& [argument, doubt, remark, advice] : weighed.pointers) {
    if (doubt < least || argument->pointer.is == Pointer::Is::unknown || ++shown > 3) continue;
    // Untraced code may have had the address in between, so only its past is certain.
    const char* verb = argument->pointer.is == Pointer::Is::freed ? "was" : "is";
    addenda.seen.push_back(
        fmt::format("{}{} {} {}{}", whose, argument->name, verb, argument->pointer.description(), remark));
    if (shown == 1 && *advice != '\0') addenda.advice.emplace_back(advice);
  }
  if (weighed.doubt != Doubt::strong && weighed.suspect->work.signature->function.library == GPUCHECK_LIBRARY_CUSPARSE)
    addenda.advice.emplace_back(
        "check the matrix's offsets and indices: cuSPARSE does not, and faults on any that are out of range");
}

const char* whyNoneIsLeft(const Suspects& suspects) noexcept {
  if (suspects.wereCutOff) return "a reset ended some traced work before it was seen to finish";
  if (suspects.isIncomplete) return "the only traced work not seen to finish is older than the history";
  return "all traced work was seen to finish; the work of untraced code is not seen";
}

}  // namespace

std::string suspectText(const Suspect& suspect) {
  const bool isInGraph = suspect.graphLaunch.address != 0;
  std::string text = fmt::format("{} {}{}", suspect.call ? callText(*suspect.call) : launchText(suspect.work),
                                 isInGraph ? "captured " : "", placeText(suspect.work.place));
  if (isInGraph) text += ", in the graph launched " + placeText(suspect.graphLaunch, false);
  if (suspect.work.outcome == Outcome::perhapsCaptured) text += ", unless a capture took it";
  return suspect.repeats > 1 ? fmt::format("{}, {} times", text, suspect.repeats) : text;
}

void addQueued(const std::vector<const Suspect*>& work, bool isIncomplete, Addenda& addenda) {
  constexpr std::size_t mostInText = 3;
  constexpr std::size_t mostInJson = 64;
  const std::size_t count = work.size();
  std::vector<std::string> texts(std::min(count, mostInJson));
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = suspectText(*work[i]);
  for (std::size_t i = 0; i < std::min(count, mostInText); ++i)
    addenda.lines.push_back({i == 0 ? "queued" : "", texts[i]});
  addenda.lines.push_back({"", fmt::format("{}{}and whatever untraced code has queued, which is not seen",
                                           count > mostInText ? fmt::format("{} more, ", count - mostInText) : "",
                                           isIncomplete ? "older work that the history has dropped, " : "")});
  addenda.work = addenda.store.keepAll(std::move(texts));
}

void addSuspects(const Suspects& suspects, const Details& details, Addenda& addenda) {
  const DumpedFault* fault = details.fault && !details.fault->kernel.empty() ? details.fault.get() : nullptr;
  const auto [chosen, isSingledOut] =
      fault != nullptr ? chooseByDump(suspects, *fault) : chooseWithoutDump(suspects, details);
  const int code = isDirect(details.call) ? details.number : details.evidence.contextStatus;
  const bool isBadAddress = static_cast<DriverStatus>(code) == DriverStatus::illegalAddress ||
                            (details.fault && details.fault->kind == "illegal address");
  const std::optional<FaultAddress> address = isBadAddress ? suspects.address : std::nullopt;
  if (chosen.empty()) {
    if (address) addenda.seen.push_back(placementOf(*address, {}));
    if (fault == nullptr) addenda.seen.emplace_back(whyNoneIsLeft(suspects));
    return;
  }
  const std::vector<WeighedSuspect> left =
      weigh(chosen, {static_cast<DriverStatus>(code), suspects.gpuReadsHostMemory});

  // If this is false, the report shows the launch as the dump has it. That is left out for a vendor's kernel, whose
  // shape and arguments are of no use to the caller.
  addenda.namesLaunch = isSingledOut || (fault != nullptr && isVendorsKernel(fault->kernel));
  if (isSingledOut) {
    addenda.lines.push_back({"launch", suspectText(*left[0].suspect)});
    addenda.work = addenda.store.keepAll({addenda.lines.back().text});
  } else {
    std::vector<const Suspect*> work(left.size());
    std::transform(left.begin(), left.end(), work.begin(), [](const WeighedSuspect& each) { return each.suspect; });
    addQueued(work, suspects.isIncomplete, addenda);
  }
  if (address) {
    addenda.seen.push_back(placementOf(*address, left));
  } else if (isSingledOut && isBadAddress && left[0].doubt != Doubt::strong) {
    if (std::string line = threadsBesideElements(*left[0].suspect); !line.empty())
      addenda.seen.push_back(std::move(line));
  }
  if (left.size() == 1) {
    addFindings(left[0], "", addenda);
  } else if (left[0].doubt != Doubt::none || left[1].doubt == Doubt::none) {
    addFindings(left[0], "in the first, ", addenda);
  } else {
    addFindings(left[1], "in the second, ", addenda);
  }
}

}  // namespace trace
GPUCHECK_DETAIL_END
