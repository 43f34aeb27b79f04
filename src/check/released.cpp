// Entry points that only programs compiled against the headers of 1.0 call.
#include <gpucheck/gpucheck.h>

#include <gpucheck/detail/injection.hpp>
#include <gpucheck/policy.hpp>
#include <string>

#include "evidence/libraries.hpp"
#include "support/memory.hpp"

extern "C" GPUCHECK_DETAIL_API void gpucheckDetailForgetCudnnMessage() {
  gpucheck::detail::ifMemoryAllows(gpucheck::detail::forgetCudnnMessage);
}

extern "C" GPUCHECK_DETAIL_API void gpucheckDetailFail(GpucheckAction action, int library, int status,
                                                       int runtimeVersion, const char* message, const char* expression,
                                                       const char* file, int line, const char* function) {
  gpucheckDetailAct(gpucheckDetailActionOf(action), library, status, runtimeVersion, message, expression, file, line,
                    function);
}

namespace gpucheck::detail {

// What detail::Exit::onFailure was called. Declaring that struct here would hide the public one.
[[noreturn]] GPUCHECK_DETAIL_API void exitOfFirstRelease(const Error& error) noexcept
    asm("_ZN8gpucheck6detail4Exit9onFailureERKNS_5ErrorE");
void exitOfFirstRelease(const Error& error) noexcept { Exit::onFailure(error); }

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
