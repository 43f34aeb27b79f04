#include "support/text.hpp"

#include "model/details.hpp"
#include "render/render.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

void renderPlace(const Details& details, Writer& out) {
  const std::string_view file = details.file.get();
  const std::string_view function = details.function.get();
  out.style("1");
  if (file.empty()) {
    out << "gpucheck:";
  } else {
    out.escaped(file) << ":" << details.line << ":";
  }
  out.style("0") << " ";
  if (!function.empty()) (out << "in ").escaped(function) << ": ";
}

/// Returns whether it used up the message.
bool renderHeadline(const Details& details, Writer& out) {
  const std::string_view expression = details.expression.get();
  if ((details.is(OwnStatus::userError) || details.is(OwnStatus::notice)) && !details.message.empty()) {
    out.escaped(details.message);
    return true;
  }
  if (details.is(OwnStatus::foldedWarnings)) {
    out << static_cast<long long>(details.folded) << " more " << (details.folded == 1 ? "check" : "checks")
        << (isFault(details.diagnosis.cause) ? " failed from the fault reported above, starting here"
                                             : " failed here with ");
    out.escaped(details.message);
    return true;
  }
  if (details.call.origin == Origin::beforeLaunch) {
    (out << "an error was pending before ").escaped(expression);
  } else if (!expression.empty()) {
    (out << (details.is(OwnStatus::assertion) ? "assertion " : "")).escaped(expression) << " ";
    out.style("1;31") << "failed";
  } else if (details.library == ownLibrary) {
    out << details.description.get();
  } else {
    (out << "a call to ").escaped(details.code.category().name()) << " ";
    out.style("1;31") << "failed";
  }
  out.style("0");
  return false;
}

void renderStatus(const Details& details, Writer& out) {
  label(out, "status");
  if (details.isKnownStatus) {
    (out.escaped(details.statusName.get()) << " (" << details.number << "): ").escaped(details.description.get());
  } else {
    (out << "unknown ").escaped(details.code.category().name()) << " status " << details.number;
  }
}

void renderArguments(const std::vector<NamedValue>& arguments, Writer& out) {
  bool first = true;
  for (const NamedValue& argument : arguments) {
    (first ? label(out, "args") : out << ", ").escaped(argument.name);
    if (argument.name != argument.value) out << " = " << argument.value;
    first = false;
  }
}

void renderDiagnosis(const Details& details, Writer& out) {
  const Diagnosis& diagnosis = details.diagnosis;
  if (!diagnosis.summary.empty() && !diagnosis.repeatsStatus)
    label(out, "cause").style("1").escaped(diagnosis.summary).style("0");
  if (details.fault) renderFaultText(*details.fault, label(out, "fault"), !details.traced.namesLaunch);
  for (const NamedValue& line : details.traced.lines)
    if (line.name != "from") label(out, line.name).escaped(line.value);
  for (const std::string& line : diagnosis.seen) label(out, &line == diagnosis.seen.data() ? "seen" : "").escaped(line);
  for (const NamedValue& line : details.traced.lines)
    if (line.name == "from") label(out, line.name).escaped(line.value);
  std::string_view word = "try";
  for (std::string_view advice = diagnosis.advice; !advice.empty(); word = "")
    label(out, word).escaped(takeUntil(advice, '\n'));
}

}  // namespace

void renderText(const Details& details, Writer& out) {
  renderPlace(details, out);
  const bool messageIsOut = renderHeadline(details, out);
  if (details.library != ownLibrary) renderStatus(details, out);
  if (!messageIsOut && !details.message.empty()) label(out, "note").escaped(details.message);
  if (!out.isBrief()) {
    renderArguments(details.arguments, out);
    renderDiagnosis(details, out);
  }
  if (details.rank >= 0) (label(out, "where") << "rank " << details.rank << " on ").escaped(details.host);
}

std::string textReport(const Details& details) {
  Writer writer;
  renderText(details, writer);
  return std::string(writer.view());
}

GPUCHECK_DETAIL_END
