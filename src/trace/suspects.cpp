#include "trace/suspects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "evidence/driver.hpp"
#include "render/kernel_arguments.hpp"
#include "render/names.hpp"
#include "trace/host_symbols.hpp"
#include "trace/rules.hpp"
#include "trace/thread.hpp"

namespace gpucheck::detail::trace {

/// How strongly an argument speaks against its launch. A null pointer is often meant.
enum class Doubt { none, large, null, bad };

struct PointerArgument {
  std::string name;  // "argument 2"
  Pointer pointer;
  Doubt doubt = Doubt::none;
  std::string remark{};
};

struct Suspect {
  Work work;
  Place graphLaunch{};  // if it ran in a graph
  std::size_t repeats = 1;
  std::vector<PointerArgument> pointers{};
  std::optional<Snapshot> call{};  // of a library
  std::vector<BrokenRule> rules{};
  Doubt doubt = Doubt::none;
};

struct Suspects {
  std::vector<Suspect> all;  // the likeliest first, then the newest
  bool isIncomplete = false;
};

namespace {

std::size_t sizeOfPointee(std::string_view type) noexcept {
  type = trimmed(type.substr(0, type.find('*')));
  if (endsWith(type, " const")) type.remove_suffix(6);
  if (startsWith(type, "unsigned ")) type.remove_prefix(9);
  if (isAmong(type, "short __half __nv_bfloat16")) return 2;
  if (isAmong(type, "int float __half2")) return 4;
  if (isAmong(type, "long double float2 int2 uint2") || type == "long long") return 8;
  return isAmong(type, "double2 float4 int4 uint4") ? 16 : 1;
}

class Examiner {
 public:
  explicit Examiner(const Driver* driver) {
    int device = 0;
    int readsHost = 1;
    if (driver != nullptr && currentContext(*driver) != nullptr) driver->ctxGetDevice(&device);
    if (driver != nullptr) driver->deviceGetAttribute(&readsHost, cu::readsHostMemory, device);
    hostIsBad_ = readsHost == 0;
  }

  void examine(Suspect& suspect) {
    suspect.work.kernel != nullptr ? examineLaunch(suspect) : examineCall(suspect);
    for (const PointerArgument& argument : suspect.pointers) suspect.doubt = std::max(suspect.doubt, argument.doubt);
    if (!suspect.rules.empty()) suspect.doubt = Doubt::bad;
  }

 private:
  /// Memory that was freed after the work was queued was there for it.
  [[nodiscard]] static bool wasGone(const Pointer& pointer, const Work& work) noexcept {
    return pointer.is == Pointer::Is::freed && pointer.record && pointer.record->end.moment < work.time;
  }

  [[nodiscard]] bool isBad(const Pointer& pointer, const Work& work) const noexcept {
    // The host may have mapped the address since.
    const bool wasThere = pointer.record && pointer.record->end.moment > work.time;
    return wasGone(pointer, work) || (pointer.is == Pointer::Is::host && hostIsBad_ && !wasThere);
  }

  PointerArgument pointerArgument(std::string name, std::string_view type, Word address, const Work& work) {
    PointerArgument argument{std::move(name), survey_(address)};
    const Pointer& pointer = argument.pointer;
    const std::size_t element = sizeOfPointee(type);
    if (isBad(pointer, work) || (pointer.is == Pointer::Is::unmapped && hostIsBad_)) {
      argument.doubt = Doubt::bad;
    } else if (address % element != 0) {
      argument.doubt = Doubt::bad;
      argument.remark = fmt::format("; it is not aligned to the {} bytes of its type", element);
    } else if (address == 0) {
      argument.doubt = Doubt::null;
    } else if (pointer.is != Pointer::Is::freed && pointer.size / element > INT32_MAX) {
      argument.doubt = Doubt::large;
      argument.remark = fmt::format("; its {} elements are beyond a 32-bit index", pointer.size / element);
    }
    return argument;
  }

  void examineLaunch(Suspect& suspect) {
    const Work& work = suspect.work;
    const std::vector<std::string_view> types = parameterTypes(work.kernel->name);
    std::string_view rest(work.bytes.data(), work.size);
    for (std::size_t i = 0; i < work.kernel->sizes.size(); ++i) {
      const std::string_view bytes = rest.substr(0, work.kernel->sizes[i]);
      const std::string_view type = i < types.size() ? types[i] : "";
      const std::string name = fmt::format("argument {}", i + 1);
      rest.remove_prefix(bytes.size());
      if (isPointerType(type) && bytes.size() == sizeof(Word)) {
        suspect.pointers.push_back(pointerArgument(name, type, valueIn<Word>(bytes), work));
      } else if (!endsWith(type, "long") && type != "double") {
        // Nothing says which words of a struct are pointers, so only those that are known to be bad ones count.
        for (std::size_t offset = 0; offset + sizeof(Word) <= bytes.size(); offset += sizeof(Word)) {
          const auto word = valueIn<Word>(bytes.substr(offset));
          if (word > UINT32_MAX && word >> 56U == 0 && isBad(survey_(word), work))
            suspect.pointers.push_back(
                {bytes.size() > sizeof(Word) ? fmt::format("the word at byte {} of {}", offset, name) : name,
                 survey_(word), Doubt::bad});
        }
      }
    }
  }

  void examineCall(Suspect& suspect) {
    const Work& work = suspect.work;
    std::array<Word, mostParameters> words{};
    std::memcpy(words.data(), work.bytes.data(), work.signature->parameters.size() * sizeof(Word));
    Snapshot& call = suspect.call.emplace(snapshotOf(*work.signature, words.data(), 0, 0, survey_));
    if (work.pointerMode >= 0) call.facts.emplace_back("handle.pointerMode", work.pointerMode);
    suspect.rules = brokenRules(call, Rule::Explains::fault);
    for (const Value& value : call.values) {
      if (value.pointer && wasGone(*value.pointer, work))
        suspect.pointers.push_back({value.name, *value.pointer, Doubt::bad});
      // A later descriptor may have the same address.
      if (!value.handle || value.handle->pointsSince > work.time || suspect.graphLaunch.address != 0) continue;
      for (const Value& inside : value.pointersInside())
        if (const Pointer& pointer = survey_(static_cast<Word>(inside.number)); isBad(pointer, work))
          suspect.pointers.push_back({inside.name, pointer, Doubt::bad});
    }
  }

  PointerSurvey survey_;
  bool hostIsBad_ = false;
};

bool isRepeat(const Work& a, const Work& b) noexcept {
  const std::size_t size = a.kernel != nullptr ? a.size : 0;
  return a.kernel != nullptr && a.kernel == b.kernel && a.place.address == b.place.address && a.grid == b.grid &&
         a.block == b.block && a.size == b.size && std::memcmp(a.bytes.data(), b.bytes.data(), size) == 0;
}

std::string launchText(const Work& work) {
  const std::string_view name = work.kernel->name;
  const std::vector<std::string_view> types = parameterTypes(name);
  std::string_view plain = name.substr(0, startOfParameters(name));
  if (startsWith(plain, "void ")) plain.remove_prefix(5);
  std::string text = fmt::format("{}<<<{}, {}>>>(", name.empty() ? "a kernel" : shortened(plain), shapeText(work.grid),
                                 shapeText(work.block));
  std::string_view rest(work.bytes.data(), work.size);
  for (std::size_t i = 0; i < work.kernel->sizes.size(); ++i) {
    const std::size_t size = work.kernel->sizes[i];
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
  if (work.kernel == nullptr) return !anyKernelMatches;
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

Suspects gather(const Driver* driver, void* context) {
  const WorkLog::Unfinished unfinished = WorkLog::unfinishedIn(allWorkLogs(), context);
  Suspects suspects{{}, unfinished.isIncomplete};
  const auto add = [&](const Work& work, Place graphLaunch) {
    constexpr std::size_t most = 2048;
    const auto same = std::find_if(suspects.all.begin(), suspects.all.end(),
                                   [&](const Suspect& s) { return isRepeat(s.work, work); });
    if (same != suspects.all.end()) {
      ++same->repeats;
    } else if (suspects.all.size() < most) {
      suspects.all.push_back({work, graphLaunch});
    } else {
      suspects.isIncomplete = true;
    }
  };
  for (const Work& work : unfinished.items) {
    const bool isGraph = work.signature->does(trait::launchesGraph);
    const auto graph = isGraph ? handleNamed(valueIn<Word>({work.bytes.data(), sizeof(Word)})) : std::nullopt;
    if (!graph || !graph->work) {
      add(work, {});
      continue;
    }
    suspects.isIncomplete = suspects.isIncomplete || graph->work->isIncomplete;
    for (Work captured : graph->work->items) {
      captured.time = work.time;  // it is the launch that needs the memory
      add(captured, work.place);
    }
  }
  Examiner examiner(driver);
  for (Suspect& suspect : suspects.all) examiner.examine(suspect);
  std::stable_sort(suspects.all.begin(), suspects.all.end(),
                   [](const Suspect& a, const Suspect& b) { return a.doubt > b.doubt; });
  return suspects;
}

struct FirstAnswers {
  Mutex mutex;
  std::map<void*, std::shared_ptr<const Suspects>> byContext;
};

}  // namespace

std::shared_ptr<const Suspects> suspectsNow() {
  auto& answers = forGood<FirstAnswers>();
  const TimedLock lock(answers.mutex, 5 * oneSecond);
  if (!lock.held()) return nullptr;
  const Driver* driver = loadedDriver();
  void* context = driver != nullptr ? currentContext(*driver) : nullptr;
  std::shared_ptr<const Suspects>& answer = answers.byContext[context];
  if (!answer) answer = std::make_shared<const Suspects>(gather(driver, context));
  return answer;
}

void addSuspects(const Suspects& suspects, Details& details) {
  std::vector<const Suspect*> left;
  const Fault* fault = details.fault && !details.fault->kernel.empty() ? &*details.fault : nullptr;
  const bool anyKernelMatches =
      fault != nullptr && std::any_of(suspects.all.begin(), suspects.all.end(), [&](const Suspect& s) {
        return s.work.kernel != nullptr && s.work.kernel->name == fault->kernel;
      });
  for (const Suspect& suspect : suspects.all)
    if (fault == nullptr || fits(suspect, *fault, anyKernelMatches)) left.push_back(&suspect);
  Traced& traced = details.traced;
  if (left.empty()) {
    if (fault == nullptr)
      details.diagnosis.seen.emplace_back("all traced work was seen to finish, so it was queued by other code");
    return;
  }

  constexpr std::size_t mostInText = 3;
  constexpr std::size_t mostInJson = 64;
  const bool isOnlyOne =
      left.size() == 1 && (!suspects.isIncomplete || (fault != nullptr && !fault->parameterBytes.empty()));
  for (std::size_t i = 0; i < std::min(left.size(), mostInJson); ++i) traced.work.push_back(suspectText(*left[i]));
  if (isOnlyOne) {
    traced.lines.push_back(
        {"launch", traced.work[0] + (anyKernelMatches ? "" : ", the only traced work since the last wait")});
    if (!anyKernelMatches && fault != nullptr && suspects.all.size() > 1)
      traced.lines.back().value = traced.work[0] + ", the only library call since the last wait";
  } else {
    for (std::size_t i = 0; i < std::min(left.size(), mostInText); ++i)
      traced.lines.push_back({i == 0 ? "queued" : "", traced.work[i]});
    if (left.size() > mostInText)
      traced.lines.push_back({"", fmt::format("and {} more since the last wait", left.size() - mostInText)});
    if (suspects.isIncomplete) traced.lines.push_back({"", "and older work, which the history has dropped"});
  }
  traced.namesLaunch = anyKernelMatches;
  if (isOnlyOne || left[0]->doubt != Doubt::none || left[0]->call) addFindings(*left[0], isOnlyOne, details.diagnosis);
}

}  // namespace gpucheck::detail::trace
