#include "truth.hpp"

#include <algorithm>
#include <cstdint>

namespace {

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// 0 for work that is no step.
int idIn(std::string_view work) {
  const std::size_t at = work.find(">>>(");
  return at != std::string_view::npos ? std::stoi(std::string(work.substr(at + 4))) : 0;
}

template <class Condition>
bool anyRun(const Truth& truth, int id, Condition fits) {
  const auto [first, last] = truth.runs.equal_range(id);
  return std::any_of(first, last, [&](const auto& entry) { return fits(entry.second); });
}

bool holds(const Buffer& buffer, const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(buffer.data) < buffer.bytes;
}

const void* endOf(const Buffer& buffer) { return reinterpret_cast<const char*>(buffer.data) + buffer.bytes; }

bool hasSizeOf(std::string_view claim, const Buffer& buffer) {
  return has(claim, " " + std::to_string(buffer.bytes) + " bytes of device memory");
}

const Buffer* bufferAround(const void* address, const Run& run) {
  const auto found =
      std::find_if(run.live.begin(), run.live.end(), [&](const Buffer& each) { return holds(each, address); });
  return found != run.live.end() ? &*found : nullptr;
}

const void* pointerNamed(std::string_view name, const Step& step) {
  if (has(name, "word at byte")) return has(name, "byte 0") ? step.view.data : step.view.other;
  return has(name, "argument 3") ? step.data : step.end;
}

bool isTrueOf(std::string_view claim, const void* address, const Run& run) {
  const Buffer* buffer = bufferAround(address, run);
  claim = claim.substr(0, claim.find(';'));
  if (claim == " is null") return address == nullptr;
  if (claim.substr(0, 5) == " was ")
    return (buffer == nullptr || !buffer->isTraced) &&
           std::any_of(run.freed.begin(), run.freed.end(),
                       [&](const Buffer& each) { return holds(each, address) && hasSizeOf(claim, each); });
  if (has(claim, "the end of"))
    return bufferAround(static_cast<const char*>(address) - 1, run) != nullptr || buffer == nullptr;
  // These are about the time of the report, and claim nothing of the launch's.
  if (has(claim, "unknown origin") || has(claim, "since freed") || has(claim, "no allocation that")) return true;
  if (has(claim, "host memory") || has(claim, " and freed ")) return buffer == nullptr;
  return buffer != nullptr && hasSizeOf(claim, *buffer);
}

/// Such as "argument 4 holds 1024 elements", which is about the allocation that a pointer of a lone launch is in.
bool countsTruly(std::string_view claims, const Run& run) {
  for (const char* name : {"argument 3 holds ", "argument 4 holds "}) {
    const std::size_t at = claims.find(name);
    if (at == std::string_view::npos) continue;
    const auto* const address = static_cast<const float*>(pointerNamed(name, run.step));
    const long count = std::stol(std::string(claims.substr(at + std::string_view(name).size())));
    const auto fits = [&](const Buffer& each) { return holds(each, address) && address + count == endOf(each); };
    const auto endsThere = [&](const Buffer& each) { return count == 0 && address == endOf(each); };
    if (std::none_of(run.live.begin(), run.live.end(),
                     [&](const Buffer& each) { return fits(each) || endsThere(each); }))
      return false;
  }
  return has(claims, "the launch has 1 thread; ");
}

void checkPointers(const gpucheck::Error& error, const Truth& truth, std::vector<std::string>& faults) {
  for (const std::string_view line : error.seen()) {
    const std::size_t verb = std::min(line.find(" is "), line.find(" was "));
    if (!has(line.substr(0, verb), "argument ")) continue;
    const int id = idIn(error.work()[has(line, "in the second") ? 1 : 0]);
    const auto fits = [&](const Run& run) {
      return has(line, " holds ") ? countsTruly(line, run)
                                  : isTrueOf(line.substr(verb), pointerNamed(line.substr(0, verb), run.step), run);
    };
    if (!anyRun(truth, id, fits)) faults.push_back("this is false: " + std::string(line));
  }
}

}  // namespace

std::vector<std::string> faultsIn(const gpucheck::Error& error, const Truth& truth) {
  std::vector<std::string> faults;
  const std::string text = error.report();
  const std::size_t launch = text.find("\n  launch  ");
  const std::string named =
      launch != std::string::npos ? text.substr(launch, text.find('\n', launch + 1) - launch) : "";
  if (has(named, ">>>(") ? idIn(named) != truth.culprit : has(named, "cudaGraphLaunch"))
    faults.emplace_back("the launch is not the culprit");

  bool isListed = false;
  bool isGraphListed = false;
  for (const std::string_view work : error.work()) {
    const int id = idIn(work);
    isListed = isListed || id == truth.culprit;
    isGraphListed = isGraphListed || has(work, "cudaGraphLaunch(");
    if (id != 0 && !anyRun(truth, id, [](const Run& run) { return !run.isFinished; }))
      faults.push_back("this has finished, or was never queued: " + std::string(work));
  }

  const Run& culprit = truth.runs.find(truth.culprit)->second;
  const bool saysSomeIsMissing =
      has(text, "dropped") || has(text, "older than the history") || error.work().size() == 64;
  const bool isAccountedFor = culprit.isTraced ? isListed || (culprit.isInGraph && isGraphListed) || saysSomeIsMissing
                                               : has(text, "untraced code");
  if (!isAccountedFor && named.empty()) faults.emplace_back("the culprit is missing, and the report does not say so");

  // Only a launch with a bad pointer of its own may come before one that was given null or host memory. The trace
  // cannot tell such a pointer from one into memory that untraced code has since freed.
  const int first = error.work().empty() ? 0 : idIn(error.work()[0]);
  const bool isPlainlyBad = culprit.step.data == nullptr || culprit.step.data == truth.hostMemory;
  if (isListed && isPlainlyBad && first != truth.culprit && !has(error.work()[0], "cudaGraphLaunch(") &&
      !anyRun(truth, first,
              [](const Run& run) { return bufferAround(run.step.data, run) == nullptr || run.precedesUntracedFree; }))
    faults.emplace_back("a sound launch outranks the culprit");
  checkPointers(error, truth, faults);
  return faults;
}
