#include "trace/suspects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "evidence/driver.hpp"
#include "render/kernel_arguments.hpp"
#include "trace/thread.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {
namespace {

std::size_t sizeOfPointee(std::string_view type) noexcept {
  type = trimmed(type.substr(0, type.find('*')));
  if (endsWith(type, " const")) type.remove_suffix(6);
  return std::max<std::size_t>(sizeOfType(type), 1);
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
  const auto rank = [current = contextNow()](const Suspect& s) {
    return std::pair(s.doubt, s.work.context == current);
  };
  std::stable_sort(suspects.all.begin(), suspects.all.end(),
                   [&](const Suspect& a, const Suspect& b) { return rank(a) > rank(b); });
  return suspects;
}

struct FirstAnswers {
  Mutex mutex;
  std::map<void*, std::shared_ptr<const Suspects>> byContext;
  std::shared_ptr<const Suspects> ofLastReset;
};

}  // namespace

std::shared_ptr<const Suspects> suspectsNow() {
  auto& answers = forGood<FirstAnswers>();
  const TimedLock lock(answers.mutex, 5 * oneSecond);
  if (!lock.held()) return nullptr;
  const Driver* driver = loadedDriver();
  void* context = driver != nullptr ? currentContext(*driver) : nullptr;
  std::shared_ptr<const Suspects>& answer = answers.byContext[context];
  if (answer) return answer;
  // A fault ends the process's other contexts on that GPU too, so a dead context need not be the guilty one.
  Suspects found = gather(driver, nullptr);
  const bool isIdle = found.all.empty() && !found.isIncomplete;
  answer = isIdle && answers.ofLastReset ? answers.ofLastReset : std::make_shared<const Suspects>(std::move(found));
  return answer;
}

void keepSuspectsOf(void* context) {
  const Unobtrusive unobtrusive;
  auto& answers = forGood<FirstAnswers>();
  const TimedLock lock(answers.mutex, 5 * oneSecond);
  if (!lock.held() || context == nullptr) return;
  if (const auto known = answers.byContext.find(context); known != answers.byContext.end()) {
    answers.ofLastReset = known->second;
  } else if (Suspects found = gather(loadedDriver(), context); !found.all.empty()) {
    found.wereCutOff = true;
    answers.ofLastReset = std::make_shared<const Suspects>(std::move(found));
  }
}

}  // namespace trace
GPUCHECK_DETAIL_END
