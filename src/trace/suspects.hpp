// What may have killed a context: the work that was queued since it was last seen to finish.
#pragma once

#include <memory>

#include "trace/rules.hpp"
#include "trace/work.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {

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
  std::vector<Suspect> all;  // the likeliest first, then the current context's, then the newest
  bool isIncomplete = false;
  bool wereCutOff = false;  // by a reset, before any call had failed: only a dump can show that one of them faulted
};

/// Looks at their pointers at once, while the program's host memory is still there. The first answer for a context
/// stands.
std::shared_ptr<const Suspects> suspectsNow();

/// For before a context goes, and its allocations with it. A fault outlasts a reset, and may be reported after it.
void keepSuspectsOf(void* context);

}  // namespace trace
GPUCHECK_DETAIL_END
