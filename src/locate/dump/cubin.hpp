// A module of device code as the driver loaded it, with its symbols and line table at their run-time addresses.
#pragma once

#include <libelf.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/fault.hpp"

GPUCHECK_DETAIL_BEGIN

class Cubin {
 public:
  /// An image that cannot be read gives a Cubin that knows nothing.
  explicit Cubin(std::vector<char> image);

  /// The demangled kernel whose code holds the address, or "".
  [[nodiscard]] std::string kernelAt(std::uint64_t address) const;

  /// The values of the parameters of the kernel at `entry`, from their bytes.
  [[nodiscard]] std::vector<std::string> argumentsOf(std::uint64_t entry, std::string_view bytes) const;

  /// Fills in the function, its frames and its kernel, if the address is in this module.
  void explain(std::uint64_t address, DumpedFault& fault, bool withLines) const;

  /// The first word of the instruction there, or 0 if that is not in this module.
  [[nodiscard]] std::uint32_t instructionAt(std::uint64_t address) const;

 private:
  struct Function {
    const char* name;
    std::uint64_t start;
    std::uint64_t size;
    bool isKernel;
  };

  void readSymbols(Elf_Scn* table, std::size_t strings);
  [[nodiscard]] const char* symbolAt(std::uint64_t address, bool kernelsOnly) const;

  std::vector<char> image_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
  std::vector<Function> functions_;
  std::vector<std::pair<std::string_view, Elf_Scn*>> attributes_;  // by the function's symbol
  bool linesAreReadable_ = true;
};

GPUCHECK_DETAIL_END
