#include "trace/suspect_lines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "render/kernel_arguments.hpp"
#include "render/names.hpp"
#include "trace/host_symbols.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {
namespace {

std::string launchText(const Work& work) {
  const std::string_view name = work.kernel->name;
  const std::vector<std::string_view> types = parameterTypes(name);
  std::string_view plain = name.substr(0, startOfParameters(name));
  if (startsWith(plain, "void ")) plain.remove_prefix(5);
  std::string text = fmt::format("{}<<<{}, {}>>>(", name.empty() ? "a kernel" : shortened(plain), shapeText(work.grid),
                                 shapeText(work.block));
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

std::string callText(const Snapshot& call) {
  std::string text = std::string(call.signature->function.name) + "(";
  for (const Value& value : call.values)
    if (!value.isField() && value.parameter.kind != Kind::handle && (value.pointer || value.parameter.type == "int"))
      text += fmt::format("{}{}={}", text.back() == '(' ? "" : " ", value.name, value.text);
  return text + ")";
}

std::string suspectText(const Suspect& suspect) {
  std::string text =
      (suspect.call ? callText(*suspect.call) : launchText(suspect.work)) + " " + placeText(suspect.work.place, false);
  if (suspect.graphLaunch.address != 0) text += ", in the graph launched " + placeText(suspect.graphLaunch, false);
  return suspect.repeats > 1 ? fmt::format("{}, {} times", text, suspect.repeats) : text;
}

bool fits(const Suspect& suspect, const Fault& fault, bool anyKernelMatches) {
  const Work& work = suspect.work;
  if (work.kernel == nullptr) {
    // The closed libraries' kernels have no lines, but a graph or a cuFFT callback runs the user's code.
    const bool runsUsersCode =
        work.signature->does(trait::launchesGraph) || work.signature->function.library == GPUCHECK_LIBRARY_CUFFT;
    return !anyKernelMatches && (fault.frames.empty() || runsUsersCode);
  }
  if (work.kernel->name != fault.kernel || work.grid != fault.gridSize.value_or(work.grid) ||
      work.block != fault.blockSize.value_or(work.block))
    return false;
  // The dump has the arguments with their padding.
  std::string_view rest(work.bytes.data(), work.size);
  for (const std::uint32_t size : work.kernel->sizes) {
    const std::string_view bytes = rest.substr(0, size);
    if (!fault.parameterBytes.empty() && size <= sizeof(Word) && !contains(fault.parameterBytes, bytes) && size > 1)
      return false;
    rest.remove_prefix(bytes.size());
  }
  return true;
}

void addFindings(const Suspect& suspect, bool isOnlyOne, Diagnosis& diagnosis) {
  const std::string whose = isOnlyOne ? "" : "in the first, ";
  if (suspect.call && !suspect.rules.empty()) {
    for (const BrokenRule& rule : suspect.rules)
      diagnosis.seen.push_back(whose + rule.fill(rule.rule->finding, *suspect.call));
    diagnosis.adviseFirst(suspect.rules[0].fill(suspect.rules[0].rule->advice, *suspect.call));
  }
  // Where no pointer stands out, their sizes show how far an index may go.
  int shown = 0;
  for (const PointerArgument& argument : suspect.pointers) {
    const bool bears =
        suspect.doubt == Doubt::bad ? argument.doubt == Doubt::bad : argument.doubt != Doubt::none || isOnlyOne;
    if (bears && argument.pointer.is != Pointer::Is::unknown && ++shown <= 3)
      diagnosis.seen.push_back(
          fmt::format("{}{} is {}{}", whose, argument.name, argument.pointer.description(), argument.remark));
  }
  if (suspect.doubt == Doubt::large)
    diagnosis.adviseFirst("if the kernel computes its index in an int, use a 64-bit type");
  if (suspect.doubt != Doubt::bad && suspect.work.signature->function.library == GPUCHECK_LIBRARY_CUSPARSE)
    diagnosis.adviseFirst(
        "cuSPARSE does not check a matrix's offsets and indices, and faults on any that are out of range");
}

const char* whyNoneIsLeft(const Suspects& suspects) noexcept {
  if (suspects.wereCutOff) return "a reset ended some traced work before it was seen to finish";
  if (suspects.isIncomplete) return "the only traced work not seen to finish is older than the history";
  return "all traced work was seen to finish, so it was queued by other code";
}

}  // namespace

void addSuspects(const Suspects& suspects, Details& details) {
  std::vector<const Suspect*> left;
  const Fault* fault = details.fault && !details.fault->kernel.empty() ? &*details.fault : nullptr;
  const bool anyKernelMatches =
      fault != nullptr && std::any_of(suspects.all.begin(), suspects.all.end(), [&](const Suspect& s) {
        return s.work.kernel != nullptr && s.work.kernel->name == fault->kernel;
      });
  if (!suspects.wereCutOff || anyKernelMatches)
    for (const Suspect& suspect : suspects.all)
      if (fault == nullptr || fits(suspect, *fault, anyKernelMatches)) left.push_back(&suspect);
  Traced& traced = details.traced;
  if (left.empty()) {
    if (fault == nullptr) details.diagnosis.seen.emplace_back(whyNoneIsLeft(suspects));
    return;
  }

  constexpr std::size_t mostInText = 3;
  constexpr std::size_t mostInJson = 64;
  const bool isOnlyOne =
      left.size() == 1 && (!suspects.isIncomplete || (fault != nullptr && !fault->parameterBytes.empty()));
  for (std::size_t i = 0; i < std::min(left.size(), mostInJson); ++i) traced.work.push_back(suspectText(*left[i]));
  // Otherwise the dump's shape and arguments are the launch. Those of a vendor's kernel are of no use to its caller.
  traced.namesLaunch = anyKernelMatches || (fault != nullptr && isVendorsKernel(fault->kernel));
  if (isOnlyOne) {
    const char* only = suspects.all.size() > 1 ? ", the only traced work that fits the fault"
                                               : ", the only traced work since the last wait";
    traced.lines.push_back({fault == nullptr || traced.namesLaunch ? "launch" : "queued",
                            traced.work[0] + (anyKernelMatches ? "" : only)});
  } else {
    for (std::size_t i = 0; i < std::min(left.size(), mostInText); ++i)
      traced.lines.push_back({i == 0 ? "queued" : "", traced.work[i]});
    if (left.size() > mostInText)
      traced.lines.push_back({"", fmt::format("and {} more since the last wait", left.size() - mostInText)});
    if (suspects.isIncomplete) traced.lines.push_back({"", "and older work, which the history has dropped"});
  }
  if (isOnlyOne || left[0]->doubt != Doubt::none || left[0]->call) addFindings(*left[0], isOnlyOne, details.diagnosis);
}

}  // namespace trace
GPUCHECK_DETAIL_END
