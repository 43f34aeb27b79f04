// The driver's own calls of ioctl, as the guard sees them.
#pragma once

#include "locate/fence/watch.hpp"
#include "locate/fence/words.hpp"

GPUCHECK_DETAIL_BEGIN

/// Returns true if the request has been answered here, and is not to reach the module.
inline bool withholds(FaultWatch& watch, int descriptor, ControlRequest& request) noexcept {
  if (request.command != SessionCommand::suspend && request.command != SessionCommand::resume) return false;
  const Unobtrusive unobtrusive;
  Suspensions& suspensions = watch.fence.suspensions();
  const DebugSession session = watch.smErrors.sessionOf(descriptor, request.client, request.handle);
  if (request.command == SessionCommand::suspend) return suspensions.note(session), false;
  if (!watch.dumps.hasWrittenAny() || !suspensions.keep(session)) return false;
  request.status = 0;
  return true;
}

inline int passToModule(Forwarded ioctl, const Words& words) noexcept {
  FaultWatch* const watch = faultWatch;
  if (watch == nullptr) return passOn(ioctl, words);
  const auto descriptor = static_cast<int>(words[0]);
  const auto kind = static_cast<std::uint32_t>(words[1]);
  if (kind == ControlRequest::kind && withholds(*watch, descriptor, *wordAs<ControlRequest*>(words[2]))) return 0;
  const int status = passOn(ioctl, words);
  watch->smErrors.overhear(descriptor, kind, wordAs<const void*>(words[2]));
  return status;
}

GPUCHECK_DETAIL_END
