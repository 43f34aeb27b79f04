#include "locate/dump/dump_pattern.hpp"

#include "platform/optional/dump_files.hpp"
#include "platform/process.hpp"
#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

std::string globFor(std::string_view pattern, int process) {
  std::string result;
  while (!pattern.empty()) {
    const bool isField = startsWith(pattern, "%p") || startsWith(pattern, "%h") || startsWith(pattern, "%t");
    if (isField) {
      result += pattern[1] == 'p' && process != anyProcess ? std::to_string(process) : "*";
    } else {
      if (contains("*?[{},\\", pattern.substr(0, 1))) result += '\\';
      result += pattern[0];
    }
    pattern.remove_prefix(isField ? 2 : 1);
  }
  return result + "{,.gz}";  // the driver adds that under gzip_compress
}

}  // namespace

std::vector<std::string> dumpsMatching(std::string_view pattern, int process, Microseconds since) {
  return filesMatching(globFor(pattern, process), since);
}

bool isDumpToCome(std::string_view pattern, Microseconds since) {
  const std::vector<std::string> dumps = dumpsMatching(pattern, processId(), since);
  if (!dumps.empty()) return isOpenInProcess(dumps.back());
  // cuda-gdb loads the dump writer too, for its own ends.
  if (isSpecialFile(std::string(pattern)) || isBeingDebugged()) return false;
  const std::string directory(pattern.substr(0, pattern.rfind('/') + 1));
  return contains(directory, "%") || isWritable(directory + ".");
}

GPUCHECK_DETAIL_END
