// Entry points that only programs compiled against the headers of 1.0 call.
#include <gpucheck/detail/injection.hpp>
#include <string>

#include "evidence/libraries.hpp"
#include "support/memory.hpp"

extern "C" GPUCHECK_DETAIL_API void gpucheckDetailForgetCudnnMessage() {
  gpucheck::detail::ifMemoryAllows(gpucheck::detail::forgetCudnnMessage);
}

namespace gpucheck::detail {

struct InjectionPlan {
  Failure failure;
  std::string function;
  std::size_t nth;
  std::size_t unused;
  InjectionState* state;  // the program never reads this
};

GPUCHECK_DETAIL_API void install(InjectionPlan& plan) noexcept {
  plan.state = new (std::nothrow) InjectionState{plan.failure, plan.function, plan.nth};
  if (plan.state != nullptr) install(*plan.state);
}

GPUCHECK_DETAIL_API void uninstall(InjectionPlan& plan) noexcept {
  if (plan.state != nullptr) uninstall(*plan.state);
  delete plan.state;
}

GPUCHECK_DETAIL_API std::size_t checksSeen(const InjectionPlan& plan) noexcept {
  return plan.state != nullptr ? checksSeen(*plan.state) : 0;
}

}  // namespace gpucheck::detail
