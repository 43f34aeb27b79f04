#include "locate/fence/sm_errors.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "locate/dump/dump_settings.hpp"
#include "platform/environment.hpp"
#include "platform/memory.hpp"
#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

constexpr std::uint32_t freeRequest = 0xc0104629;
constexpr std::uint32_t controlRequest = 0xc020462a;
constexpr std::uint32_t chooseExceptions = 0x83de0309;
constexpr std::uint32_t readSmErrors = 0x83de030c;
constexpr std::uint32_t holdWarpsAtExit = 0x83de031f;
constexpr Microseconds moduleLimit = 30 * oneSecond;

struct FreeRequest {
  std::uint32_t client, parent, handle, status;
};

struct ControlRequest {
  std::uint32_t client, handle, command, flags;
  void* parameters;
  std::uint32_t size, status;
};

struct SmStates {
  struct State {
    std::uint32_t events;
    std::uint16_t error;
    std::array<std::uint16_t, 21> details;
  };
  static constexpr std::uint32_t capacity = 100;

  std::uint32_t channel, count;
  std::array<State, capacity> states;
  std::array<std::uint32_t, 3> pageFault;
  std::uint32_t first;
};
static_assert(sizeof(SmStates) == 4824);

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

template <class Parameters>
bool SmErrors::control(const Session& session, std::uint32_t command, Parameters& parameters) const noexcept {
  ControlRequest request{session.client, session.handle, command, 0, &parameters, sizeof parameters, 0};
  return ioctl_(session.descriptor, controlRequest, &request) == 0 && request.status == 0;
}

void SmErrors::overhear(int descriptor, std::uint32_t request, const void* parameters) noexcept {
  const auto* const freed = static_cast<const FreeRequest*>(parameters);
  const auto* const asked = static_cast<const ControlRequest*>(parameters);
  const bool opens = request == controlRequest && asked->command == chooseExceptions;
  if (!opens && request != freeRequest) return;
  const Unobtrusive unobtrusive;
  const TimedLock lock(mutex_, moduleLimit);
  if (!lock.held()) return;
  const Session session{descriptor, opens ? asked->client : freed->client, opens ? asked->handle : freed->handle,
                        fewestSms_};
  const auto isIt = [&](const Session& old) { return old.client == session.client && old.handle == session.handle; };
  sessions_.erase(std::remove_if(sessions_.begin(), sessions_.end(), isIt), sessions_.end());
  if (!opens) return;
  ifMemoryAllows([&] { sessions_.push_back(session); });
  newestSession = session.handle;
  // With dumps on, driver 580 goes on to ask for the same. It keeps a warp that has faulted from ending.
  if (std::uint32_t on = 1; !areNeeded_ && !control(session, holdWarpsAtExit, on)) need();
}

void SmErrors::setDevice(cu::CUdevice device) noexcept {
  const std::uint32_t handle = std::exchange(newestSession, 0);
  if (handle == 0) return;
  const std::uint32_t count = smCountOf(device);
  if (const TimedLock lock(mutex_, moduleLimit); lock.held())
    for (Session& session : sessions_)
      if (session.handle == handle) session.smCount = count;
}

void SmErrors::read(const Session& session, Signs& signs) const noexcept {
  constexpr std::uint32_t paused = 0x20;
  for (std::uint32_t first = 0; first < session.smCount; first += SmStates::capacity) {
    SmStates sms{0, std::min(SmStates::capacity, session.smCount - first), {}, {}, first};
    if (!control(session, readSmErrors, sms)) continue;
    for (const SmStates::State& state : sms.states) {
      signs.hasError |= state.error != 0;
      signs.isPaused |= (state.events & paused) != 0;
    }
  }
}

void SmErrors::ask(Microseconds since) noexcept {
  if (askedAt_ >= since) return;
  const Unobtrusive unobtrusive;
  const TimedLock lock(mutex_, moduleLimit);
  if (!lock.held() || askedAt_ >= since) return;
  const Microseconds now = steadyTime();
  Signs signs;
  for (const Session& session : sessions_) read(session, signs);
  any_ = signs.hasError;
  arePaused_ = signs.isPaused;
  askedAt_ = now;
}

void SmErrors::forget() noexcept {
  const TimedLock lock(mutex_, moduleLimit);
  const auto hasFailed = [this](const Session& session) {
    Signs signs;
    read(session, signs);
    return signs.hasError || signs.isPaused;
  };
  if (lock.held()) sessions_.erase(std::remove_if(sessions_.begin(), sessions_.end(), hasFailed), sessions_.end());
  any_ = arePaused_ = false;
}

GPUCHECK_DETAIL_END
