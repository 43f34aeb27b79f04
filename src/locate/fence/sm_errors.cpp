#include "locate/fence/sm_errors.hpp"

#include <algorithm>
#include <utility>

#include "locate/dump/dump_settings.hpp"
#include "platform/environment.hpp"
#include "platform/memory.hpp"
#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

constexpr std::uint32_t freeRequest = 0xc0104629;
constexpr Microseconds moduleLimit = 30 * oneSecond;

struct FreeRequest {
  std::uint32_t client, parent, handle, status;
};

thread_local std::uint32_t newestSession = 0;

}  // namespace

SmErrors::SmErrors(const cu::Api& driver, Ioctl ioctl) noexcept
    : driver_(driver), ioctl_(ioctl), areNeeded_(contains(variable(dumpFlagsVariable), "no_errbar_at_exit")) {
  int count = 0;
  driver_.deviceGetCount(&count);
  for (int device = 0; device < count; ++device) fewestSms_ = std::min(fewestSms_, smCountOf(device));
}

std::uint32_t SmErrors::smCountOf(cu::CUdevice device) const noexcept {
  int count = 0;
  driver_.deviceGetAttribute(&count, cu::smCount, device);
  return static_cast<std::uint32_t>(count);
}

void SmErrors::overhear(int descriptor, std::uint32_t request, const void* parameters) noexcept {
  const auto* const freed = static_cast<const FreeRequest*>(parameters);
  const auto* const asked = static_cast<const ControlRequest*>(parameters);
  const bool opens = request == ControlRequest::kind && asked->command == SessionCommand::chooseExceptions;
  if (!opens && request != freeRequest) return;
  const Unobtrusive unobtrusive;
  const TimedLock lock(mutex_, moduleLimit);
  if (!lock.held()) return;
  const DebugSession session =
      opens ? sessionOf(descriptor, asked->client, asked->handle) : sessionOf(descriptor, freed->client, freed->handle);
  session.removeFrom(sessions_);
  if (!opens) return;
  ifMemoryAllows([&] { sessions_.push_back(session); });
  newestSession = session.handle;
  // With dumps on, driver 580 goes on to ask for the same. It keeps a warp that has faulted from ending.
  if (std::uint32_t on = 1; !areNeeded_ && !session.control(SessionCommand::holdWarpsAtExit, &on, sizeof on)) need();
}

void SmErrors::setDevice(cu::CUdevice device) noexcept {
  const std::uint32_t handle = std::exchange(newestSession, 0);
  if (handle == 0) return;
  const std::uint32_t count = smCountOf(device);
  if (const TimedLock lock(mutex_, moduleLimit); lock.held())
    for (DebugSession& session : sessions_)
      if (session.handle == handle) session.smCount = count;
}

void SmErrors::ask(Microseconds since) noexcept {
  if (askedAt_ >= since) return;
  const Unobtrusive unobtrusive;
  const TimedLock lock(mutex_, moduleLimit);
  if (!lock.held() || askedAt_ >= since) return;
  const Microseconds now = steadyTime();
  SmSigns signs;
  for (const DebugSession& session : sessions_) signs = session.signs(signs);
  any_ = signs.hasError;
  arePaused_ = signs.isPaused;
  askedAt_ = now;
}

void SmErrors::forget() noexcept {
  const TimedLock lock(mutex_, moduleLimit);
  const auto hasFailed = [](const DebugSession& session) { return session.signs().any(); };
  if (lock.held()) sessions_.erase(std::remove_if(sessions_.begin(), sessions_.end(), hasFailed), sessions_.end());
  any_ = arePaused_ = false;
}

GPUCHECK_DETAIL_END
