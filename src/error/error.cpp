// The public face of an Error, and the exceptions.
#include <gpucheck/error.hpp>

#include "error/record.hpp"
#include "render/render.hpp"

GPUCHECK_DETAIL_BEGIN_PUBLIC

using detail::detailsOf;
using detail::recordOf;

std::error_code Error::code() const noexcept { return detailsOf(*this).code; }
const std::string& Error::expression() const noexcept { return detailsOf(*this).expression.owned(); }
const std::string& Error::message() const noexcept { return detailsOf(*this).message; }
Cause Error::cause() const noexcept { return detailsOf(*this).diagnosis.cause; }

Location Error::location() const noexcept {
  const detail::Details& details = detailsOf(*this);
  return {details.file.get(), details.line, details.function.get()};
}

std::string Error::report() const { return detail::textReport(detail::completeDetailsOf(*this)); }

std::string toJson(const Error& error) {
  detail::Writer writer;
  detail::renderJson(detail::completeDetailsOf(error), writer);
  return std::string(writer.view());
}

detail::OldStringsSlot& detail::oldStringsOf(const Error& error) noexcept { return recordOf(error).oldStrings; }
std::string_view detail::expressionOf(const Error& error) noexcept { return error.expression(); }
std::string_view detail::messageOf(const Error& error) noexcept { return error.message(); }

void detail::renderInto(const Error& error, ReportFormat format, void* string,
                        void (*assign)(void*, std::string_view)) {
  assign(string, format == ReportFormat::json ? toJson(error) : error.report());
}

Exception::Exception(const Error& error)
    : std::system_error(error.code()), error_(error), report_(detail::textReport(detailsOf(error))) {
  ++recordOf(error_).exceptions;
}

Exception::Exception(const Exception& other) noexcept
    : std::system_error(other), error_(other.error_), report_(other.report_) {
  ++recordOf(error_).exceptions;
}

Exception& Exception::operator=(const Exception& other) noexcept {
  if (this == &other) return *this;
  --recordOf(error_).exceptions;
  std::system_error::operator=(other);
  error_ = other.error_;
  report_ = other.report_;
  ++recordOf(error_).exceptions;
  return *this;
}

Exception::~Exception() { --recordOf(error_).exceptions; }

const char* Exception::what() const noexcept {
  const detail::Record::Completed* completed = detail::completionOf(error_);
  return completed != nullptr ? completed->text.c_str() : report_.what();
}

GPUCHECK_DETAIL_END_PUBLIC
