#include "model/details.hpp"
#include "render/render.hpp"

namespace gpucheck::detail {
namespace {

Writer& key(Writer& out, std::string_view name) { return out << ",\"" << name << "\":"; }

void renderExplanation(const Details& details, Writer& out) {
  const Diagnosis& diagnosis = details.diagnosis;
  key(out, "description").quoted(details.description.get());
  key(out, "summary").quoted(diagnosis.summary);
  key(out, "seen") << "[";
  for (const std::string& line : diagnosis.seen) (out << (&line == diagnosis.seen.data() ? "" : ",")).quoted(line);
  key(out << "]", "advice").quoted(diagnosis.advice);
  if (!details.arguments.empty()) {
    key(out, "arguments") << "[";
    for (const NamedValue& argument : details.arguments) {
      (out << (&argument == details.arguments.data() ? "" : ",") << "{\"name\":").quoted(argument.name);
      key(out, "value").quoted(argument.value) << "}";
    }
    out << "]";
  }
  if (details.fault) renderFaultJson(*details.fault, key(out, "fault"));
}

}  // namespace

void renderJson(const Details& details, Writer& out) {
  (out << "{\"file\":").quoted(details.file.get());
  key(out, "line") << details.line;
  key(out, "function").quoted(details.function.get());
  key(out, "expression").quoted(details.expression.get());
  key(out, "library").quoted(details.code.category().name());
  key(out, "code") << details.code.value();
  key(out, "name").quoted(details.statusName.get());
  key(out, "cause").quoted(name(details.diagnosis.cause));
  key(out, "message").quoted(details.message);
  if (!out.isBrief()) renderExplanation(details, out);
  if (details.folded != 0) key(out, "folded") << static_cast<long long>(details.folded);
  if (details.rank >= 0) key(key(out, "host").quoted(details.host), "rank") << details.rank;
  out << "}";
}

}  // namespace gpucheck::detail
