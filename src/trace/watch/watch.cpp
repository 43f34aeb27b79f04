#include "trace/watch/watch.hpp"

#include <algorithm>
#include <locale>
#include <optional>
#include <sstream>

#include "error/output.hpp"
#include "error/settings.hpp"
#include "platform/environment.hpp"
#include "platform/optional/stopping.hpp"
#include "platform/posix/modules.hpp"
#include "trace/watch/crashes.hpp"
#include "trace/watch/hangs.hpp"
#include "trace/watch/reporter.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {
namespace {

constexpr const char* watchVariable = "GPUCHECK_WATCH";

std::atomic<bool> isWatching{false};
std::atomic<bool> hasAllSignals{false};
std::atomic<Microseconds> watchDeadline{0};

/// From "30", "0.5" or "30 s". Negative if it is none of those.
double secondsIn(std::string_view text) {
  if (endsWith(text, "s") || endsWith(text, "S")) text = trimmed(text.substr(0, text.size() - 1));
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  double seconds = 0;
  return stream >> seconds && stream.eof() ? seconds : -1;
}

void setMode(bool isOn, double seconds) noexcept {
  constexpr double longest = 1e9;
  watchDeadline =
      seconds > 0 ? std::max(static_cast<Microseconds>(std::min(seconds, longest) * oneSecond), millisecond) : 0;
  isWatching = isOn;
  if (isOn) stopping();  // the first call looks through the loaded modules, which is not for a time of signals
}

void beginReports() noexcept {
  ifMemoryAllows([] { startReporter([] { lookForHangs(isWatching ? watchDeadline.load() : 0); }); });
}

}  // namespace

void readWatchSetting() noexcept {
  double seconds = -1;
  ifMemoryAllows([&] { seconds = secondsIn(trimmed(variable(watchVariable))); });
  const std::optional<bool> isOn = seconds >= 0 ? seconds > 0 : environmentSwitch(watchVariable);
  if (!isOn) warnIfSet(watchVariable, "on, off or a number of seconds");
  if (!isOn.value_or(false)) return;
  setMode(true, seconds);
  if (!environmentSwitch("GPUCHECK_TRACE").value_or(true))
    notice({"GPUCHECK_TRACE is off, so the watch knows of no GPU call"});
  // Open MPI and Python set their handlers only where there is none, so most signals wait for the first traced call.
  if (isModuleLoaded("libmpi")) return;
  beginReports();
  takeCrashSignals(onCrashSignal, 0);
}

void setWatch(Watch mode, double deadlineSeconds) noexcept {
  const Unobtrusive unobtrusive;
  setMode(mode == Watch::on, deadlineSeconds);
  if (mode == Watch::on) {
    noteTracedCall();
  } else {
    hasAllSignals = false;
    giveSignalsBack();
  }
}

void noteTracedCall() noexcept {
  if (!isWatching) return;
  beginReports();
  if (hasAllSignals.exchange(true)) return;
  takeCrashSignals(onCrashSignal, 1);
  takeStopSignals(onStopSignal);
}

}  // namespace trace
GPUCHECK_DETAIL_END
