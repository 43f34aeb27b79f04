#include "check/seams.hpp"

#include <atomic>

#include "error/output.hpp"
#include "error/record.hpp"
#include "error/settings.hpp"
#include "platform/environment.hpp"
#include "platform/threads.hpp"
#include "policy/ending.hpp"
#include "policy/handler.hpp"
#include "render/render.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

std::atomic<Tracer> linkedTracer{nullptr};
std::atomic<const Locator*> linkedLocator{nullptr};

void addFault(Details& details, std::optional<Fault> fault) {
  details.fault = std::move(fault);
  if (details.fault) details.diagnosis.adviseFirst(adviceFor(*details.fault));
}

}  // namespace

void setTracer(Tracer tracer) noexcept { linkedTracer = tracer; }

void addTrace(Details& details) {
  if (const Tracer tracer = linkedTracer) {
    tracer(details);
  } else if (static std::atomic<bool> checked{false};
             !checked.exchange(true) &&
             environmentSwitch("GPUCHECK_TRACE").value_or(!trimmed(variable("GPUCHECK_TRACE")).empty())) {
    notice({"GPUCHECK_TRACE is set, but this program is not linked with gpucheck-trace"});
  }
}

Error tracedError(Details&& details) noexcept {
  const Unobtrusive unobtrusive;
  ifMemoryAllows([&] { addTrace(details); });
  return makeError(std::move(details));
}

void setLocator(const Locator* locator) noexcept {
  linkedLocator = locator;
  setCleanUp(locator->cleanUp);
}

void locate(Details& details) {
  const Locator* locator = linkedLocator;
  if (locator != nullptr) {
    addFault(details, locator->explain(details));
  } else if (static std::atomic<bool> checked{false}; !checked.exchange(true) && environmentFlag("GPUCHECK_LOCATE")) {
    notice({"GPUCHECK_LOCATE is on, but this program is not linked with gpucheck-locate"});
  }
  const bool isWrapped = contains(variable("LD_PRELOAD"), "gpucheck-preload");
  if (!details.diagnosis.blamesKernel || isWrapped || (locator != nullptr && locator->isInUse())) return;
  details.diagnosis.advise(
      locator != nullptr
          ? "to find the kernel and line, set GPUCHECK_LOCATE=1"
          : "to find the kernel and line, run `gpucheck-locate -- PROGRAM`, or link it and set GPUCHECK_LOCATE=1");
}

Error uncheckedFault(const Fault* fault) noexcept {
  Details details(OwnStatus::uncheckedFault, Site(0, "", ""));
  details.diagnosis.cause = Cause::earlierFault;
  details.diagnosis.blamesKernel = true;
  if (fault != nullptr) ifMemoryAllows([&] { addFault(details, *fault); });
  return tracedError(std::move(details));
}

GPUCHECK_DETAIL_END
