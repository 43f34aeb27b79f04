#include <gpucheck/policy.hpp>

#include "policy/fold.hpp"
#include "policy/handler.hpp"

bool gpucheck::Warn::onFailure(const Error& error) noexcept {
  using namespace detail;
  if (error.cause() != Cause::shuttingDown && !foldFault(error) && (hasOwnHandler() || !foldRepeat(error)))
    deliver(error);
  return false;
}
