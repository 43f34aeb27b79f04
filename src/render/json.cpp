#include "model/details.hpp"
#include "render/render.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

Writer& key(Writer& out, std::string_view name) { return out << ",\"" << name << "\":"; }

template <class Item, class RenderItem>
void renderList(std::string_view name, const std::vector<Item>& items, Writer& out, RenderItem renderItem) {
  key(out, name) << "[";
  for (const Item& item : items) renderItem(item, out << (&item == items.data() ? "" : ","));
  out << "]";
}

void renderString(const std::string& text, Writer& out) { out.quoted(text); }

void renderArgument(const NamedValue& argument, Writer& out) {
  key((out << "{\"name\":").quoted(argument.name), "value").quoted(argument.value);
  if (!argument.description.empty()) key(out, "is").quoted(argument.description);
  out << "}";
}

void renderFrame(const SourceFrame& frame, Writer& out) {
  key(key((out << "{\"function\":").quoted(frame.function, nameLimit), "file").quoted(frame.file), "line");
  out << frame.line << "}";
}

void renderTraced(const Traced& traced, Writer& out) {
  if (!traced.function.empty()) {
    (key(out, "call") << "{\"function\":").quoted(traced.function);
    renderFrame(traced.place, key(out, "at"));
    renderList("arguments", traced.arguments, out, renderArgument);
    out << "}";
  }
  if (!traced.callers.empty()) renderList("callers", traced.callers, out, renderFrame);
  if (!traced.work.empty()) renderList("work", traced.work, out, renderString);
}

void renderDevice(const Device& device, Writer& out) {
  key(key(out << "{\"index\":" << device.index, "name").quoted(device.name), "sm") << device.sm;
  if (device.totalBytes != 0) {
    key(out, "free_bytes") << static_cast<long long>(device.freeBytes);
    key(out, "total_bytes") << static_cast<long long>(device.totalBytes);
  }
  out << "}";
}

void renderExplanation(const Details& details, Writer& out) {
  const Diagnosis& diagnosis = details.diagnosis;
  key(out, "description").quoted(details.description.get());
  key(out, "summary").quoted(diagnosis.summary);
  renderList("seen", diagnosis.seen, out, renderString);
  key(out, "advice").quoted(diagnosis.advice);
  if (details.evidence.device.index >= 0) renderDevice(details.evidence.device, key(out, "device"));
  if (!details.arguments.empty()) renderList("arguments", details.arguments, out, renderArgument);
  renderTraced(details.traced, out);
  if (details.fault) renderFaultJson(*details.fault, key(out, "fault"));
}

}  // namespace

void renderJson(const Details& details, Writer& out) {
  (out << "{\"file\":").quoted(details.file.get());
  key(out, "line") << details.line;
  key(out, "function").quoted(details.function.get());
  key(out, "expression").quoted(details.expression.get());
  key(out, "library").quoted(details.code.category().name());
  key(out, "code") << details.number;
  key(out, "name").quoted(details.statusName.get());
  key(out, "cause").quoted(name(details.diagnosis.cause));
  key(out, "message").quoted(details.message);
  if (!out.isBrief()) renderExplanation(details, out);
  if (details.folded != 0) key(out, "folded") << static_cast<long long>(details.folded);
  if (details.rank >= 0) key(key(out, "host").quoted(details.host), "rank") << details.rank;
  out << "}";
}

GPUCHECK_DETAIL_END
