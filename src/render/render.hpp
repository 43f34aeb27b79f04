#pragma once

#include <string>

#include "model/fault.hpp"
#include "render/writer.hpp"

GPUCHECK_DETAIL_BEGIN

struct Details;

void renderText(const Details& details, Writer& out);
void renderJson(const Details& details, Writer& out);
/// In full, and without colour.
std::string textReport(const Details& details);

/// "illegal address in gather(float*, long) at faults.cu:20, block (2,0,0)", and a line for each enclosing function.
void renderFaultText(const Fault& fault, Writer& out, bool withLaunch = true);
void renderFaultJson(const Fault& fault, Writer& out);
/// What would make the next dump say more, or "".
std::string adviceFor(const Fault& fault);

/// Starts a labelled line of a text report.
Writer& label(Writer& out, std::string_view word);

GPUCHECK_DETAIL_END
