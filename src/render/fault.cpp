// A located fault as text and as JSON, for reports and for the gpucheck-locate executable.
#include <algorithm>

#include "render/names.hpp"
#include "render/render.hpp"
#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

/// The compiler records absolute paths. JSON keeps them.
void renderPosition(const SourceFrame& frame, Writer& out) {
  (out << " at ").escaped(baseName(frame.file)) << ":" << frame.line;
}

void renderIndex(const Index3& index, std::string_view open, std::string_view close, Writer& out) {
  out << open << index[0] << "," << index[1] << "," << index[2] << close;
}

void renderFrameFields(const SourceFrame& frame, Writer& out) {
  (out << "\"file\":").quoted(frame.file) << ",\"line\":" << frame.line;
}

}  // namespace

Writer& label(Writer& out, std::string_view word) {
  constexpr std::string_view column = "        ";
  return ((out << "\n  ").style("36") << word).style("0") << column.substr(word.size());
}

void renderFaultText(const Fault& fault, Writer& out, bool withLaunch) {
  // The user's innermost frame leads. The toolkit's frames are counted, but for the one that faulted.
  const auto& frames = fault.frames;
  const auto own = std::find_if_not(frames.begin(), frames.end(), isLibraryFrame);
  const auto lead = own != frames.end() ? own : frames.begin();
  out.escaped(fault.kind);
  std::string_view outermost = lead != frames.end() ? lead->function : fault.function;
  if (!outermost.empty()) (out << " in ").escaped(shortened(outermost));
  if (lead != frames.end()) renderPosition(*lead, out);
  if (fault.block) renderIndex(*fault.block, ", block (", ")", out);
  if (fault.thread) renderIndex(*fault.thread, ", thread (", ")", out);
  if (lead != frames.begin())
    renderPosition(frames.front(),
                   (label(out, "") << "inside its call of ").escaped(shortened(frames.front().function)));

  constexpr int mostShown = 4;
  int shown = 0;
  long long folded = 0;
  for (auto frame = lead != frames.end() ? lead + 1 : lead; frame != frames.end(); ++frame) {
    if (isLibraryFrame(*frame) || shown == mostShown) {
      ++folded;
      continue;
    }
    ++shown;
    outermost = frame->function;
    renderPosition(*frame, (label(out, "") << "inlined into ").escaped(shortened(outermost)));
  }
  if (!fault.kernel.empty() && fault.kernel != outermost) {
    (label(out, "") << "in the kernel ").escaped(shortened(fault.kernel));
    if (folded > 1) out << ", through " << folded << " inlined calls";
  }
  if (!fault.dumpPath.empty()) (label(out, "") << "the dump is ").escaped(fault.dumpPath);
  if (withLaunch && fault.gridSize && fault.blockSize) {
    label(out, "launch") << "<<<" << shapeText(*fault.gridSize) << ", " << shapeText(*fault.blockSize) << ">>>";
    for (const std::string& value : fault.arguments) out << (&value == fault.arguments.data() ? "(" : ", ") << value;
    if (!fault.arguments.empty()) out << ")";
  }
}

void renderFaultJson(const Fault& fault, Writer& out) {
  (out << "{\"kind\":").quoted(fault.kind);
  if (!fault.kernel.empty()) (out << ",\"kernel\":").quoted(fault.kernel, nameLimit);
  if (!fault.function.empty()) (out << ",\"function\":").quoted(fault.function, nameLimit);
  if (!fault.frames.empty()) {
    renderFrameFields(fault.frames.front(), out << ",");
    out << ",\"inlined_at\":[";
    for (std::size_t i = 1; i < fault.frames.size(); ++i) {
      (out << (i > 1 ? "," : "") << "{\"function\":").quoted(fault.frames[i].function, nameLimit) << ",";
      renderFrameFields(fault.frames[i], out);
      out << "}";
    }
    out << "]";
  }
  if (fault.block) renderIndex(*fault.block, ",\"block\":[", "]", out);
  if (fault.thread) renderIndex(*fault.thread, ",\"thread\":[", "]", out);
  if (fault.gridSize) renderIndex(*fault.gridSize, ",\"grid_size\":[", "]", out);
  if (fault.blockSize) renderIndex(*fault.blockSize, ",\"block_size\":[", "]", out);
  for (const std::string& value : fault.arguments)
    (out << (&value == fault.arguments.data() ? ",\"arguments\":[" : ",")).quoted(value);
  if (!fault.arguments.empty()) out << "]";
  if (!fault.dumpPath.empty()) (out << ",\"dump\":").quoted(fault.dumpPath);
  out << "}";
}

std::string adviceFor(const Fault& fault) {
  if (fault.kind == "stack overflow")
    return "recurse less deeply, or raise cudaLimitStackSize with cudaDeviceSetLimit before the launch";
  if (fault.function.empty() || !fault.frames.empty() || isVendorsKernel(fault.kernel)) return {};
  return "if the kernel is yours, compile it with -lineinfo to get the source line";
}

GPUCHECK_DETAIL_END
