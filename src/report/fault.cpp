// A located fault as text and as JSON, for reports and for the gpucheck-locate executable.
#include "report/render.hpp"

namespace gpucheck::detail {
namespace {

/// The compiler records absolute paths. JSON keeps them.
std::string_view baseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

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

void renderFaultText(const Fault& fault, Writer& out) {
  out.escaped(fault.kind);
  if (!fault.function.empty()) (out << " in ").escaped(fault.function);
  if (!fault.frames.empty()) renderPosition(fault.frames.front(), out);
  if (fault.block) renderIndex(*fault.block, ", block (", ")", out);
  if (fault.thread) renderIndex(*fault.thread, ", thread (", ")", out);

  std::string_view outermost = fault.function;
  for (std::size_t i = 1; i < fault.frames.size(); ++i) {
    outermost = fault.frames[i].function;
    renderPosition(fault.frames[i], (label(out, "") << "inlined into ").escaped(outermost));
  }
  if (!fault.kernel.empty() && fault.kernel != outermost) (label(out, "") << "in the kernel ").escaped(fault.kernel);
  if (!fault.dumpPath.empty()) (label(out, "") << "the dump is ").escaped(fault.dumpPath);
}

void renderFaultJson(const Fault& fault, Writer& out) {
  (out << "{\"kind\":").quoted(fault.kind);
  if (!fault.kernel.empty()) (out << ",\"kernel\":").quoted(fault.kernel);
  if (!fault.function.empty()) (out << ",\"function\":").quoted(fault.function);
  if (!fault.frames.empty()) {
    renderFrameFields(fault.frames.front(), out << ",");
    out << ",\"inlined_at\":[";
    for (std::size_t i = 1; i < fault.frames.size(); ++i) {
      (out << (i > 1 ? "," : "") << "{\"function\":").quoted(fault.frames[i].function) << ",";
      renderFrameFields(fault.frames[i], out);
      out << "}";
    }
    out << "]";
  }
  if (fault.block) renderIndex(*fault.block, ",\"block\":[", "]", out);
  if (fault.thread) renderIndex(*fault.thread, ",\"thread\":[", "]", out);
  if (!fault.dumpPath.empty()) (out << ",\"dump\":").quoted(fault.dumpPath);
  out << "}";
}

std::string adviceFor(const Fault& fault) {
  if (fault.function.empty() || !fault.frames.empty()) return {};
  return "if the kernel is yours, compile it with -lineinfo to get the source line";
}

}  // namespace gpucheck::detail
