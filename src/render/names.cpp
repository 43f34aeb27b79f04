#include "render/names.hpp"

#include <algorithm>

#include "status/source_text.hpp"
#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

/// Drops the result type that a template's name starts with.
std::string_view withoutResult(std::string_view name) noexcept {
  for (;;) {
    const std::size_t at = findOutsideBrackets(name, " (", true);
    if (at == name.size() || name[at] != ' ' || endsWith(name.substr(0, at), "operator")) return name;
    name.remove_prefix(at + 1);
  }
}

}  // namespace

std::string shortened(std::string_view whole) {
  constexpr std::size_t readable = 72;
  constexpr std::string_view nameless = "(anonymous namespace)::";
  std::string plain(whole);
  for (std::size_t at = 0; (at = plain.find(nameless, at)) != std::string::npos;) plain.erase(at, nameless.size());
  if (plain.size() <= readable) return plain;
  std::string result;
  for (std::string_view name = withoutResult(plain); !name.empty();) {
    const std::size_t stop = name.find_first_of(":<(");
    const std::string_view word = name.substr(0, stop);
    if (stop == std::string_view::npos) return result.append(word);
    if (name[stop] == ':') {
      if (!startsWith(word, "_V_") && !startsWith(word, "THRUST_") && !startsWith(word, "CUB_") && word != "__4")
        result.append(word).append("::");
      name.remove_prefix(std::min(stop + 2, name.size()));
      continue;
    }
    const std::string_view close = name[stop] == '<' ? ">" : ")";
    const std::string_view inside = name.substr(stop + 1, findOutsideBrackets(name.substr(stop + 1), close, true));
    result.append(name.substr(0, stop + 1)).append(inside.size() <= 32 ? inside : "...").append(close);
    name.remove_prefix(std::min(stop + inside.size() + 2, name.size()));
  }
  return result;
}

bool isVendorsKernel(std::string_view name) noexcept {
  const auto parts = {"cublas",          "cusparse", "cusolver", "cudnn",   "ncclDev", "ncclKernel", "_xmma_", "nvjet_",
                      "cutlass::Kernel", "ampere_",  "volta_",   "turing_", "gemmSN_", "gemv2",      "gemvx",  "_fft<"};
  return std::any_of(parts.begin(), parts.end(), [&](const char* part) { return contains(name, part); });
}

std::string shapeText(const Index3& shape) {
  if (shape[1] == 1 && shape[2] == 1) return std::to_string(shape[0]);
  return "(" + std::to_string(shape[0]) + "," + std::to_string(shape[1]) + "," + std::to_string(shape[2]) + ")";
}

bool isLibraryFrame(const SourceFrame& frame) noexcept {
  const std::string_view name = withoutResult(frame.function);
  for (const std::string_view scope : {"std::", "__gnu_cxx::", "cuda::", "thrust::", "cub::", "gpucheck::", "__"})
    if (startsWith(name, scope)) return true;
  for (const std::string_view part :
       {"/cccl/", "/include/thrust/", "/include/cub/", "/include/cuda/", "/include/c++/", "/include/crt/",
        "/cuda_runtime.h", "/cublas_api.h", "include/gpucheck/", ".cudafe1."})
    if (contains(frame.file, part)) return true;
  return startsWith(name, "gpucheckDetail") || startsWith(frame.file, "/usr/include/");
}

GPUCHECK_DETAIL_END
