// Joins the fault in a dump's tables with the code that the dump holds.
#include "locate/dump/dump.hpp"

#include <elfutils/libdwelf.h>

#include <algorithm>
#include <memory>

#include "locate/dump/cubin.hpp"
#include "locate/dump/finding.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

std::shared_ptr<const char> unpack(int descriptor, std::uint64_t& size) {
  const std::shared_ptr<Elf> elf(dwelf_elf_begin(descriptor), elf_end);
  std::size_t unpackedSize = 0;
  const char* bytes = elf && elf_kind(elf.get()) == ELF_K_ELF ? elf_rawfile(elf.get(), &unpackedSize) : nullptr;
  size = unpackedSize;
  return {elf, bytes};
}

// These encodings hold from sm_75 to sm_120.

/// STL and LDL with R1 as their base.
bool usesOwnFrame(std::uint32_t instruction) noexcept {
  const std::uint32_t operationAndBase = instruction & 0xff000fffU;
  return operationAndBase == 0x01000387 || operationAndBase == 0x01000983;
}

/// SULD, SUST and SURED.
bool usesSurface(std::uint32_t instruction) noexcept {
  const std::uint32_t operation = instruction & 0x1ffU;
  return operation >= 0x199 && operation <= 0x19f;
}

void explainInstruction(const Cubin& cubin, std::uint64_t address, DumpedFault& fault) {
  const std::uint32_t instruction = cubin.instructionAt(address);
  // A function's own frame is out of range only if the stack has run out.
  if (fault.kind == outOfRangeKind && usesOwnFrame(instruction)) fault.kind = stackOverflowKind;
  // ptxas gives a surface access no row in the line table, so the row in force may be any neighbour's.
  cubin.explain(address, fault, !usesSurface(instruction));
  if (!usesSurface(instruction)) return;
  if (fault.kind == outOfRangeKind) fault.kind = "surface coordinate out of range";
  fault.advice = "check the coordinates of each surface access in this function, where x counts bytes";
}

}  // namespace

DumpedFault readDump(const std::string& path) try {
  elf_version(EV_CURRENT);
  DumpFile dump(path, unpack);
  Finding finding = findFault(dump);
  DumpedFault& fault = finding.fault;
  for (const Section& section : dump.sections()) {
    if (section.kind != Kind::cubin) continue;
    const Cubin cubin(dump.bytes(section));
    if (fault.function.empty() && finding.pc != 0) explainInstruction(cubin, finding.pc, fault);
    if (fault.kernel.empty() && finding.entry != 0) fault.kernel = fault.store.keep(cubin.kernelAt(finding.entry));
    if (fault.arguments.empty())
      fault.arguments = fault.store.keepAll(cubin.argumentsOf(finding.entry, fault.parameterBytes));
    if ((!fault.function.empty() || finding.pc == 0) && (!fault.kernel.empty() || finding.entry == 0)) return fault;
  }
  return fault;
} catch (const std::runtime_error& error) {
  throw DumpError(error.what());
}

std::vector<RunningThreads> readRunningThreads(const std::string& path, std::uint64_t& total) try {
  constexpr std::size_t mostInstructions = 256;
  elf_version(EV_CURRENT);
  DumpFile dump(path, unpack);
  std::vector<std::pair<std::uint64_t, std::uint64_t>> counts;
  total = 0;
  for (const auto& [pc, count] : threadsByInstruction(dump)) total += counts.emplace_back(count, pc).first;
  std::sort(counts.rbegin(), counts.rend());
  std::vector<RunningThreads> all(std::min(counts.size(), mostInstructions));
  for (const Section& section : dump.sections()) {
    if (section.kind != Kind::cubin) continue;
    const Cubin cubin(dump.bytes(section));
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i].count = counts[i].first;
      if (all[i].place.function.empty()) cubin.explain(counts[i].second, all[i].place, true);
    }
  }
  return all;
} catch (const std::runtime_error& error) {
  throw DumpError(error.what());
}

GPUCHECK_DETAIL_END
