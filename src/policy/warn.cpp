#include <gpucheck/policy.hpp>
#include <string_view>

#include "error/record.hpp"
#include "policy/fold.hpp"
#include "policy/handler.hpp"

bool gpucheck::Warn::onFailure(const Error& error) noexcept {
  using namespace detail;
  if (error.cause() != Cause::shuttingDown && !foldFault(error) && (hasOwnHandler() || !foldRepeat(error)))
    deliver(error);
  return false;
}

void gpucheck::detail::warnOfBlindReturn(const Error& error) noexcept {
  Error noted = error;
  if (std::string_view(error.location().function()) != "main") {
    ifMemoryAllows([&] {
      Details details = detailsOf(error);
      details.diagnosis.advise(
          "the check returns EXIT_FAILURE, which as a bool is true: if this function returns no integer status, choose "
          "another action");
      noted = makeError(std::move(details));
    });
  }
  Warn::onFailure(noted);
}
