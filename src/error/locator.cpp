#include "error/locator.hpp"

#include <atomic>

#include "error/record.hpp"
#include "report/handler.hpp"
#include "report/notice.hpp"
#include "report/render.hpp"
#include "support/settings.hpp"

namespace gpucheck::detail {
namespace {

std::atomic<const Locator*> current{nullptr};

void addFault(Details& details, std::optional<Fault> fault) {
  details.fault = std::move(fault);
  if (const std::string advice = details.fault ? adviceFor(*details.fault) : ""; !advice.empty())
    details.diagnosis.advice += (details.diagnosis.advice.empty() ? "" : "\n") + advice;
}

}  // namespace

void setLocator(const Locator* locator) noexcept { current = locator; }

void locate(Details& details) {
  const Cause cause = details.diagnosis.cause;
  if (const Locator* locator = current) {
    addFault(details, locator->explain(cause));
  } else if (static std::atomic<bool> checked{false}; !checked.exchange(true) && environmentFlag("GPUCHECK_LOCATE")) {
    notice({"GPUCHECK_LOCATE is on, but this program is not linked with gpucheck-locate"});
  }
  if (!details.fault && (cause == Cause::earlierFault || cause == Cause::kernelFault))
    details.diagnosis.advice +=
        "\nto find the kernel and line, run `gpucheck-locate -- PROGRAM`, or link it and set GPUCHECK_LOCATE=1";
}

void cleanUpLocator() noexcept {
  if (const Locator* locator = current) locator->cleanUp();
}

void reportUncheckedFault(const Fault* fault) noexcept {
  Details details(OwnStatus::uncheckedFault, Site(0, "", ""));
  details.diagnosis.cause = Cause::earlierFault;
  if (fault != nullptr) ifMemoryAllows([&] { addFault(details, *fault); });
  deliver(makeError(std::move(details)));
}

}  // namespace gpucheck::detail
