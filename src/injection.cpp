// The state behind <gpucheck/testing.hpp>.
#include <gpucheck/detail/injection.hpp>
#include <mutex>

#include "diagnosis/call.hpp"

namespace gpucheck::detail {
namespace {

std::mutex planMutex;
InjectionPlan* newest = nullptr;
thread_local Failure chosen;

}  // namespace

void install(InjectionPlan& plan) noexcept {
  const std::lock_guard lock(planMutex);
  plan.older = newest;
  newest = &plan;
}

void uninstall(InjectionPlan& plan) noexcept {
  const std::lock_guard lock(planMutex);
  InjectionPlan** link = &newest;
  while (*link != &plan) link = &(*link)->older;
  *link = plan.older;
}

std::size_t checksSeen(const InjectionPlan& plan) noexcept {
  const std::lock_guard lock(planMutex);
  return plan.seen;
}

bool shouldInject(const char* expression) noexcept {
  const std::lock_guard lock(planMutex);
  if (newest == nullptr || (!newest->function.empty() && newest->function != leadingName(expression))) return false;
  chosen = newest->failure;
  return ++newest->seen == newest->nth;
}

Error injectedError(const Site& site) noexcept { return diagnosedError(chosen, site); }

}  // namespace gpucheck::detail
