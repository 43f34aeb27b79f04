#include "locate/dump/cubin.hpp"

#include <elfutils/libdw.h>
#include <gelf.h>

#include <algorithm>
#include <string_view>

#include "common/kernel_arguments.hpp"
#include "common/names.hpp"
#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

// docs/locate.md states these.
constexpr std::uint64_t maxLineTableBytes = 32U << 20U;
constexpr std::size_t maxFrames = 32;

constexpr unsigned kernelFlag = 0x10;  // in a symbol's st_other

std::string nameOf(const char* symbol) {
  // A kernel's private copy of a callee is named $kernel$callee.
  const std::string_view whole = symbol != nullptr ? symbol : "";
  return demangled(std::string(whole.substr(startsWith(whole, "$") ? whole.rfind('$') + 1 : 0)));
}

/// One line table, which libdw has sorted by address.
struct Lines {
  Dwarf* dwarf = nullptr;
  Dwarf_Lines* rows = nullptr;
  std::size_t count = 0;

  [[nodiscard]] Dwarf_Line* at(std::size_t index) const { return dwarf_onesrcline(rows, index); }

  [[nodiscard]] bool endsSequence(std::size_t index) const {
    bool ends = false;
    return dwarf_lineendsequence(at(index), &ends) != 0 || ends;
  }

  /// The row in force at an address, or `count`.
  [[nodiscard]] std::size_t rowAt(std::uint64_t address) const {
    std::size_t next = 0;
    for (Dwarf_Addr start = 0; next < count && dwarf_lineaddr(at(next), &start) == 0 && start <= address;) ++next;
    return next == 0 || next == count || endsSequence(next - 1) ? count : next - 1;
  }

  /// The row of the call that was inlined, or `count`. The compiler numbers it within the row's own sequence, which is
  /// one function, and libdw looks that number up in the whole table.
  [[nodiscard]] std::size_t callerOf(std::size_t row) const {
    const Dwarf_Line* misplaced = dwarf_linecontext(rows, at(row));
    if (misplaced == nullptr) return count;
    std::size_t first = row;
    while (first > 0 && !endsSequence(first - 1)) --first;
    for (std::size_t number = 0; first + number < row; ++number)
      if (at(number) == misplaced) return first + number;
    return count;
  }

  [[nodiscard]] std::vector<SourceFrame> framesFrom(std::size_t row, const std::string& outermost) const {
    std::vector<SourceFrame> frames;
    for (; row < count && frames.size() < maxFrames; row = callerOf(row)) {
      const char* inlined = dwarf_linefunctionname(dwarf, at(row));
      const char* file = dwarf_linesrc(at(row), nullptr, nullptr);
      int line = 0;
      if (file == nullptr || dwarf_lineno(at(row), &line) != 0 || line <= 0) break;
      frames.push_back({inlined != nullptr ? nameOf(inlined) : outermost, file, line});
    }
    return frames;
  }
};

std::vector<SourceFrame> framesAt(Elf* elf, std::uint64_t address, const std::string& function) {
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(dwarf_begin_elf(elf, DWARF_C_READ, nullptr), dwarf_end);
  Lines lines{dwarf.get()};
  Dwarf_CU* unit = nullptr;
  Dwarf_Off next = 0;
  for (Dwarf_Off offset = 0;
       dwarf && dwarf_next_lines(dwarf.get(), offset, &next, &unit, nullptr, nullptr, &lines.rows, &lines.count) == 0 &&
       next > offset;
       offset = next) {
    if (const std::size_t row = lines.rowAt(address); row < lines.count) return lines.framesFrom(row, function);
  }
  return {};
}

}  // namespace

Cubin::Cubin(std::vector<char> image)
    : image_(std::move(image)), elf_(elf_memory(image_.data(), image_.size()), elf_end) {
  std::size_t names = 0;
  if (!elf_ || elf_kind(elf_.get()) != ELF_K_ELF || elf_getshdrstrndx(elf_.get(), &names) != 0) return;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section)) != nullptr;) {
    GElf_Shdr header{};
    // The driver loads no compressed sections, and libelf would inflate one to whatever size it claims.
    if (gelf_getshdr(section, &header) == nullptr || (header.sh_flags & SHF_COMPRESSED) != 0) {
      return;
    }
  }
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section)) != nullptr;) {
    GElf_Shdr header{};
    gelf_getshdr(section, &header);
    const char* found = elf_strptr(elf_.get(), names, header.sh_name);
    const std::string_view name = found != nullptr ? found : "";
    if (contains(name, ".zdebug") || (name == ".debug_line" && header.sh_size > maxLineTableBytes))
      linesAreReadable_ = false;
    if (startsWith(name, ".nv.info.")) attributes_.emplace_back(name.substr(9), section);
    if (header.sh_type == SHT_SYMTAB && functions_.empty()) readSymbols(section, header.sh_link);
  }
}

void Cubin::readSymbols(Elf_Scn* table, std::size_t strings) {
  Elf_Data* data = elf_getdata(table, nullptr);
  GElf_Sym symbol{};
  for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
    // A function that was never loaded keeps its offset from 0, where no fault can be.
    if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_value == 0) continue;
    functions_.push_back({elf_strptr(elf_.get(), strings, symbol.st_name), symbol.st_value, symbol.st_size,
                          (symbol.st_other & kernelFlag) != 0});
  }
}

const char* Cubin::symbolAt(std::uint64_t address, bool kernelsOnly) const {
  const Function* innermost = nullptr;
  for (const Function& function : functions_) {
    const bool fits =
        address >= function.start && address - function.start < function.size && (function.isKernel || !kernelsOnly);
    if (fits && (innermost == nullptr || function.size < innermost->size)) innermost = &function;
  }
  return innermost != nullptr ? innermost->name : nullptr;
}

std::string Cubin::kernelAt(std::uint64_t address) const { return nameOf(symbolAt(address, true)); }

std::vector<std::string> Cubin::argumentsOf(std::uint64_t entry, std::string_view bytes) const {
  // A kernel's attributes are records of a format, a kind and a size, and one kind describes a parameter.
  constexpr char sizedFormat = 4;
  constexpr char parameterKind = 0x17;
  const char* symbol = symbolAt(entry, true);
  const auto section = std::find_if(attributes_.begin(), attributes_.end(),
                                    [symbol](const auto& named) { return symbol != nullptr && named.first == symbol; });
  const Elf_Data* data = section != attributes_.end() ? elf_rawdata(section->second, nullptr) : nullptr;
  if (data == nullptr || data->d_buf == nullptr) return {};
  const std::string kernel = nameOf(symbol);
  const std::vector<std::string_view> types = parameterTypes(kernel);
  std::vector<std::string> values;
  for (std::string_view rest(static_cast<const char*>(data->d_buf), data->d_size); rest.size() >= 4;) {
    const std::string_view body = rest.substr(4, rest[0] == sizedFormat ? valueIn<std::uint16_t>(rest.substr(2)) : 0);
    if (rest[1] == parameterKind && body.size() == 12) {
      const std::size_t ordinal = valueIn<std::uint16_t>(body.substr(4));
      const std::size_t offset = valueIn<std::uint16_t>(body.substr(6));
      const std::size_t size = valueIn<std::uint32_t>(body.substr(8)) >> 18U;
      if (offset + size > bytes.size()) return {};
      values.resize(std::max(values.size(), ordinal + 1));
      values[ordinal] = kernelArgumentText(ordinal < types.size() ? types[ordinal] : "", bytes.substr(offset, size));
    }
    rest.remove_prefix(4 + body.size());
  }
  return values;
}

std::uint32_t Cubin::instructionAt(std::uint64_t address) const {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section)) != nullptr;) {
    GElf_Shdr header{};
    if (gelf_getshdr(section, &header) == nullptr || (header.sh_flags & SHF_EXECINSTR) == 0) continue;
    const Elf_Data* code = elf_rawdata(section, nullptr);
    const std::uint64_t offset = address - header.sh_addr;
    if (code == nullptr || code->d_buf == nullptr || offset >= code->d_size) continue;
    const std::string_view bytes(static_cast<const char*>(code->d_buf), code->d_size);
    return valueIn<std::uint32_t>(bytes.substr(offset));
  }
  return 0;
}

void Cubin::explain(std::uint64_t address, DumpedFault& fault, bool withLines) const {
  const std::string function = nameOf(symbolAt(address, false));
  if (function.empty()) return;
  if (withLines && linesAreReadable_) fault.frames = keepFrames(framesAt(elf_.get(), address, function), fault.store);
  fault.function = fault.frames.empty() ? fault.store.keep(function).c_str() : fault.frames[0].function();
  if (std::string kernel = kernelAt(address); !kernel.empty()) fault.kernel = fault.store.keep(std::move(kernel));
}

GPUCHECK_DETAIL_END
