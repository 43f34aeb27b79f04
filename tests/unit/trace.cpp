#include <map>
#include <random>
#include <set>
#include <thread>

#include "../capture.hpp"
#include "support/text.hpp"
#include "trace/containers.hpp"
#include "trace/expression.hpp"
#include "trace/rules.hpp"
#include "trace/work.hpp"

using namespace gpucheck::detail;
using namespace gpucheck::detail::trace;

namespace {

Number valueOf(std::string_view text) {
  return evaluate(text, [](std::string_view name) { return name == "a.b" ? Number(6) : std::nullopt; });
}

std::vector<const Signature*> tracedFunctions() {
  static const char* const names[] = {
#define FUNCTION(library, name, ...) #name,
#include "status/functions.def"
#undef FUNCTION
  };
  std::vector<const Signature*> all;
  for (const char* name : names)
    if (const Signature* signature = signatureOf(name)) all.push_back(signature);
  return all;
}

}  // namespace

TEST_CASE("expressions read as C's do") {
  CHECK(valueOf("1 + 2 * 3 - 4 - 1") == 2);
  CHECK(valueOf("a.b % 4 != 0 && !(a.b < 6) && a.b <= 6 && a.b > -1 && (a.b & 2)") == 1);
  CHECK(valueOf("a.b >= 7 ? 1 : a.b / 2 == 3 ? 'A' : 0") == 65);
}

TEST_CASE("what rests on an unknown name, an overflow or bad syntax is unknown") {
  for (const char* text :
       {"x", "!x", "x && 1", "x || 0", "x ? 1 : 1", "1 / 0", "9223372036854775807 + 1", "1 +", "(1", "1 2"})
    CHECK_MESSAGE(!valueOf(text), std::string(text));
  CHECK(valueOf("x && 0") == 0);
  CHECK(valueOf("x || 2") == 1);
}

TEST_CASE("every rule parses, and each of its patterns matches a traced function") {
  const std::vector<const Signature*> functions = tracedFunctions();
  REQUIRE(functions.size() > 300);
  for (const Rule& rule : allRules()) {
    INFO(std::string(rule.functions) << ": " << std::string(rule.isBroken));
    std::string condition(rule.isBroken);
    std::replace(condition.begin(), condition.end(), '$', 'x');
    std::set<std::string> names;
    bool isWellFormed = false;
    evaluate(
        condition, [&](std::string_view name) { return names.emplace(takeUntil(name, '.')), Number(1); },
        &isWellFormed);
    CHECK(isWellFormed);
    for (std::string_view patterns = rule.functions; !patterns.empty();) {
      const std::string_view pattern = takeUntil(patterns, ' ');
      CHECK_MESSAGE(
          std::any_of(functions.begin(), functions.end(), [&](auto* f) { return matches(pattern, f->function.name); }),
          std::string(pattern));
    }
    // A misspelt name would be unknown for ever, and its rule silent.
    const auto hasAllNames = [&](const Signature* function) {
      return matches(rule.functions, function->function.name) &&
             std::all_of(names.begin(), names.end(), [&](const std::string& name) {
               return isAmong(name, "x status gpu") || enumeratorValue(name) || function->indexOf(name) >= 0;
             });
    };
    CHECK(std::any_of(functions.begin(), functions.end(), hasAllNames));
  }
}

TEST_CASE("each traced row has what its traits need") {
  for (const Signature* f : tracedFunctions()) {
    INFO(std::string(f->function.name));
    CHECK(f->parameters.size() <= mostParameters);
    if (f->does(trait::makes)) CHECK(f->product >= 0);
    if (f->does(trait::allocatesDevice | trait::allocatesHost)) CHECK((f->size == 1 || f->size == 2));
    if (f->does(trait::launches)) {
      // The kernel, its arguments and the stream, where each form of launch is read.
      constexpr std::array<std::array<int, 3>, 3> places{{{0, 3, 5}, {0, 9, 8}, {1, 2, -1}}};
      CHECK(std::array{f->indexOf("kernel func f"), f->indexOf("args kernelParams"), f->stream} ==
            places.at(static_cast<std::size_t>(f->launch)));
    }
    if (f->does(trait::destroys | trait::queues | trait::bindsStream)) CHECK(f->parameters.at(0).kind == Kind::handle);
  }
}

TEST_CASE("the table agrees with std::map under random changes") {
  struct Item {
    Word key = 0;
    int value = 0;
  };
  Table<Item> table;
  std::map<Word, int> model;
  std::mt19937 random(7);  // NOLINT: the same changes every time
  int disagreements = 0;
  for (int step = 0; step < 50000; ++step) {
    const Word key = (random() % 300 + 1) * 512;
    Item* found = table.find(key);
    disagreements += (found != nullptr ? found->value : -1) != (model.count(key) != 0 ? model[key] : -1) ? 1 : 0;
    if (found != nullptr && random() % 2 == 0) {
      table.erase(*found);
      model.erase(key);
    } else {
      table[key].value = model[key] = step;
    }
  }
  CHECK(disagreements == 0);
}

TEST_CASE("a report reads whole entries from the log of a thread that goes on queuing") {
  const auto log = std::make_unique<WorkLog>();
  std::atomic<bool> isDone{false};
  std::thread writer([&] {
    for (std::uint64_t time = 1; !isDone; time += 2) {
      log->draft().time = time;
      log->draft().bytes.fill(static_cast<char>(time));
      log->addDraft();
      if (time % 64 == 1) yieldThread();
    }
  });
  std::ptrdiff_t torn = 0;
  for (std::size_t read = 0; read < 5000;) {
    const std::vector<Work> items = WorkLog::unfinishedIn({log.get()}, nullptr).items;
    read += items.size();
    torn += std::count_if(items.begin(), items.end(), [](const Work& work) {
      return work.bytes.front() != static_cast<char>(work.time) || work.bytes.back() != work.bytes.front();
    });
  }
  isDone = true;
  writer.join();
  CHECK(torn == 0);
}

TEST_CASE("the log gives all unfinished work, or says that it has dropped some") {
  const auto log = std::make_unique<WorkLog>();
  std::mt19937 random(7);
  std::multimap<Word, std::uint64_t> unfinished;
  int wrong = 0;
  int incomplete = 0;
  for (std::uint64_t time = 1; time < 40'000; time += 2) {
    const Word queue = 8 + random() % 3;
    if (random() % 80 == 0) {
      log->finishQueue(queue, time - 1);
      unfinished.erase(queue);
    }
    log->draft().queue = queue;
    log->draft().time = time;
    log->addDraft();
    unfinished.emplace(queue, time);
    if (random() % 100 != 0) continue;
    const WorkLog::Unfinished found = WorkLog::unfinishedIn({log.get()}, nullptr);
    incomplete += found.isIncomplete ? 1 : 0;
    wrong += found.items.size() > unfinished.size() || found.isIncomplete != (found.items.size() < unfinished.size())
                 ? 1
                 : 0;
  }
  CHECK(wrong == 0);
  CHECK(incomplete > 20);
  CHECK(incomplete < 180);
}
