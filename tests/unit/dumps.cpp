// The dump reader, on real dumps and on seeded damage to them.
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <iterator>
#include <random>

#include "../capture.hpp"
#include "locate/dump/dump.hpp"
#include "locate/dump/fault_text.hpp"

using namespace gpucheck::detail;

namespace {

std::string pathOf(const std::string& name) { return TESTS_DIR "/dumps/" + name + ".core"; }

std::string bytesOf(const std::string& name) {
  std::ifstream file(pathOf(name), std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

DumpedFault faultIn(const std::string& bytes) {
  static const int file = memfd_create("dump", 0);
  REQUIRE((ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) >= 0));
  return inWords(readDump("/proc/self/fd/" + std::to_string(file)));
}

/// The fault's kind, or "error: " and the reason.
std::string outcomeOf(const std::string& bytes) {
  try {
    return std::string(faultIn(bytes).kind);
  } catch (const DumpError& error) {
    return std::string("error: ") + error.what();
  }
}

using Index = std::vector<unsigned>;

Index indexOf(gpucheck::Error::List<unsigned> list) { return {list.begin(), list.end()}; }

struct Answer {
  const char* dump;
  const char* kind;
  const char* kernel;
  std::vector<int> lines;
  Index block;
  Index thread;
};

}  // namespace

TEST_CASE("real dumps give their known answers, and no guess") {
  const Index zero{0, 0, 0};
  for (const Answer& answer : {
           Answer{"gather", "illegal address", "gather(float*, long)", {20}, Index{2, 0, 0}, {}},
           Answer{"gather-no-lineinfo", "illegal address", "gather(float*, long)", {}, Index{2, 0, 0}, {}},
           Answer{"misalign", "misaligned address", "misalign(char*)", {24}, zero, Index{3, 0, 0}},
           Answer{"scatter", "illegal address", "scatter(float*, long)", {13, 16}, {}, {}},
           Answer{"asserts", "device assert", "asserts(unsigned int)", {27}, zero, Index{31, 0, 0}},
           Answer{"traps", "trap", "traps()", {30}, zero, {}},
       }) {
    INFO(std::string(answer.dump));
    const DumpedFault fault = readDump(pathOf(answer.dump));
    std::vector<int> lines;
    for (const gpucheck::Location& frame : fault.frames) {
      lines.push_back(frame.line());
      CHECK(has(frame.file(), "faults.cu"));
    }
    CHECK(fault.kind == answer.kind);
    CHECK(fault.kernel == answer.kernel);
    CHECK((lines == answer.lines && indexOf(fault.block) == answer.block && indexOf(fault.thread) == answer.thread));
  }
  CHECK(readDump(pathOf("scatter")).function == "put(float*, long)");
}

TEST_CASE("a store that overflows the stack is named so, with its launch") {
  const DumpedFault fault = readDump(pathOf("recursion"));
  CHECK(fault.kind == "stack overflow");
  CHECK(fault.function == "descend(float const*, int)");
  CHECK((indexOf(fault.blockSize) == Index{32, 1, 1} && fault.arguments.size() > 1 && fault.arguments[1] == "200"));
}

TEST_CASE("the instruction tells what was out of range, and a surface access gets no line") {
  const auto withOperation = [](std::uint16_t operation) {
    const std::string storeToStack = "\x87\x73";
    std::string dump = bytesOf("recursion");
    for (std::size_t at = 0; (at = dump.find(storeToStack, at)) != std::string::npos; ++at)
      if (dump[at + 3] == 1) std::memcpy(&dump[at], &operation, sizeof operation);
    return faultIn(dump);
  };
  const DumpedFault shared = withOperation(0x7388);
  CHECK((shared.kind == "shared or local address out of range" && !shared.frames.empty()));
  for (const std::uint16_t store : {std::uint16_t{0x799e}, std::uint16_t{0x7f9d}}) {  // as on sm_80 and on sm_90
    const DumpedFault surface = withOperation(store);
    CHECK(surface.kind == "surface coordinate out of range");
    CHECK((surface.function == "descend(float const*, int)" && surface.frames.empty()));
    CHECK(has(surface.advice, "x counts bytes"));
  }
}

TEST_CASE("the exception that CUDA 13.3 added has a name") {
  std::string dump = bytesOf("misalign");
  Elf64_Ehdr elf{};
  std::memcpy(&elf, dump.data(), sizeof elf);
  constexpr std::size_t exceptionInLane = 32;
  for (std::size_t i = 0; i < elf.e_shnum; ++i) {
    Elf64_Shdr table{};
    std::memcpy(&table, &dump[elf.e_shoff + i * sizeof table], sizeof table);
    for (std::size_t row = 0; table.sh_type == SHT_LOUSER + 15 && row < table.sh_size; row += table.sh_entsize)
      if (char& exception = dump[table.sh_offset + row + exceptionInLane]; exception != 0) exception = 36;
  }
  CHECK(has(outcomeOf(dump), "tensor memory accelerator"));
}

TEST_CASE("an empty, foreign or truncated file gets an error that says so") {
  const std::string dump = bytesOf("gather");
  CHECK(has(outcomeOf(""), "empty"));
  CHECK(has(outcomeOf("hello"), "not a GPU core dump"));
  CHECK_THROWS_WITH(readDump("/proc/self/exe"), "not a GPU core dump: it is another kind of ELF file");
  CHECK_THROWS_WITH(readDump("/"), "not a regular file");
  for (std::size_t size = 4; size < dump.size(); size += size / 3 + 1)
    CHECK(has(outcomeOf(dump.substr(0, size)), "truncated"));
  CHECK(has(outcomeOf(dump.substr(0, dump.size() - 1)), "truncated"));
}

TEST_CASE("seeded damage gives a fault or an error, and never a crash") {
  std::mt19937 random(1);
  int errors = 0;
  int faults = 0;
  for (const char* name : {"gather", "scatter", "recursion"}) {
    const std::string original = bytesOf(name);
    Elf64_Ehdr header{};
    std::memcpy(&header, original.data(), sizeof header);
    for (int round = 0; round < 700; ++round) {
      // Most of a dump is the driver's own code. The program's module, the tables and their headers are at the end.
      const std::size_t from = round % 3 == 0 ? 0 : header.e_shoff - 50'000;
      std::string bytes = original;
      for (auto count = 1 + random() % 60; count > 0; --count)
        bytes[from + random() % (bytes.size() - from)] = static_cast<char>(random() % 4 == 0 ? 0xff : random());
      ++(has(outcomeOf(bytes), "error: ") ? errors : faults);
    }
  }
  CHECK(errors > 50);
  CHECK(faults > 50);
}
