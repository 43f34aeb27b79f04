#include "locate/dump/fault_text.hpp"

#include <algorithm>

#include "common/names.hpp"
#include "locate/dump/dump.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

bool isToolkits(const Location& frame) noexcept { return isLibraryFrame(frame.function(), frame.file()); }

/// The compiler records absolute paths. JSON keeps them.
std::string functionAndLine(const Location& frame) {
  return fmt::format("{} at {}:{}", shortened(frame.function()), baseName(frame.file()), frame.line());
}

std::string indexText(const char* word, Error::List<unsigned> index) {
  return index.empty() ? "" : fmt::format(", {} ({},{},{})", word, index[0], index[1], index[2]);
}

/// "illegal address in gather(float*, long) at faults.cu:20, block (2,0,0)", and a line for each enclosing function.
std::vector<Line> linesOf(const Error::Fault& fault) {
  // The user's innermost frame leads. The toolkit's frames are counted, but for the one that faulted.
  const Error::List<Location> frames = fault.frames;
  const Location* own = std::find_if_not(frames.begin(), frames.end(), isToolkits);
  const Location* lead = own != frames.end() ? own : frames.begin();
  std::string_view outermost = frames.empty() ? fault.function : lead->function();
  const std::string place = frames.empty() ? shortened(outermost) : functionAndLine(*lead);
  std::vector<Line> lines{{"fault", fmt::format("{}{}{}{}{}", fault.kind, place.empty() ? "" : " in ", place,
                                                indexText("block", fault.block), indexText("thread", fault.thread))}};
  if (lead != frames.begin()) lines.push_back({"", "inside its call of " + functionAndLine(frames[0])});

  constexpr int mostShown = 4;
  int shown = 0;
  int folded = 0;
  for (const Location* frame = frames.empty() ? lead : lead + 1; frame != frames.end(); ++frame) {
    if (isToolkits(*frame) || shown == mostShown) {
      ++folded;
      continue;
    }
    ++shown;
    outermost = frame->function();
    lines.push_back({"", "inlined into " + functionAndLine(*frame)});
  }
  if (!fault.kernel.empty() && fault.kernel != outermost)
    lines.push_back({"", "in the kernel " + shortened(fault.kernel) +
                             (folded > 1 ? fmt::format(", through {} inlined calls", folded) : "")});
  if (!fault.dump.empty()) lines.push_back({"", fmt::format("the dump is {}", fault.dump)});
  return lines;
}

std::string launchOf(const Error::Fault& fault) {
  if (fault.gridSize.empty() || fault.blockSize.empty()) return {};
  std::string text = fmt::format("<<<{}, {}>>>", shapeText(fault.gridSize), shapeText(fault.blockSize));
  for (const std::string_view& value : fault.arguments)
    text.append(&value == fault.arguments.begin() ? "(" : ", ").append(value);
  return fault.arguments.empty() ? text : text + ")";
}

/// What to change, or what would make the next dump say more.
const char* adviceFor(const Error::Fault& fault) {
  if (fault.kind == "stack overflow")
    return "recurse less deeply, or raise cudaLimitStackSize with cudaDeviceSetLimit before the launch";
  if (fault.function.empty() || !fault.frames.empty() || isVendorsKernel(fault.kernel)) return "";
  return "if the kernel is yours, compile it with -lineinfo to get the source line";
}

}  // namespace

DumpedFault inWords(DumpedFault fault) {
  fault.lines = linesOf(fault);
  fault.launch = launchOf(fault);
  if (fault.advice.empty()) fault.advice = adviceFor(fault);
  return fault;
}

DumpedFault faultInWords(const std::string& path, bool isKept) {
  DumpedFault fault = readDump(path);
  if (isKept) fault.dump = fault.store.keep(path);
  return inWords(std::move(fault));
}

std::vector<std::string> runningThreadsInWords(const std::string& path) {
  constexpr std::size_t mostShown = 8;
  std::uint64_t rest = 0;
  std::vector<std::pair<std::uint64_t, std::string>> places;
  for (const auto& [count, place] : readRunningThreads(path, rest)) {
    if (place.function.empty()) continue;
    const Location* own = std::find_if_not(place.frames.begin(), place.frames.end(), isToolkits);
    const bool hasLine = own != place.frames.end();
    std::string text = hasLine ? functionAndLine(*own) : shortened(place.function);
    if (!place.kernel.empty() && place.kernel != (hasLine ? own->function() : place.function))
      text += ", in the kernel " + shortened(place.kernel);
    auto same = std::find_if(places.begin(), places.end(), [&](const auto& each) { return each.second == text; });
    if (same == places.end()) same = places.insert(same, {0, text});
    same->first += count;
  }
  std::sort(places.rbegin(), places.rend());
  places.resize(std::min(places.size(), mostShown));
  std::vector<std::string> lines;
  for (const auto& [count, text] : places) {
    lines.push_back(fmt::format("{} thread{} in {}", count, count == 1 ? "" : "s", text));
    rest -= count;
  }
  if (rest != 0 && !lines.empty()) lines.push_back(fmt::format("{} elsewhere", rest));
  return lines;
}

std::string earlierRunsFault(const std::string& path, bool isKept) {
  std::string text = "an earlier run, not this one, was killed before it could report a fault";
  try {
    for (const Line& line : faultInWords(path, isKept).lines) text.append("; ").append(line.text);
  } catch (const DumpError& error) {
    text.append(", whose dump cannot be read: ").append(error.what());
  }
  return text;
}

GPUCHECK_DETAIL_END
