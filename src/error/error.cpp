// The public face of an Error, and the exceptions.
#include <array>
#include <gpucheck/error.hpp>

#include "error/record.hpp"
#include "report/render.hpp"

namespace gpucheck {

using detail::detailsOf;
using detail::recordOf;

const char* name(Cause cause) noexcept {
  switch (cause) {
    case Cause::unknown: break;
    case Cause::earlierFault: return "earlier_fault";
    case Cause::kernelFault: return "kernel_fault";
    case Cause::noDriver: return "no_driver";
    case Cause::stubDriver: return "stub_driver";
    case Cause::oldDriver: return "old_driver";
    case Cause::driverSetup: return "driver_setup";
    case Cause::noVisibleDevice: return "no_visible_device";
    case Cause::outOfMemory: return "out_of_memory";
    case Cause::sanitizer: return "sanitizer";
    case Cause::wrongArchitecture: return "wrong_architecture";
    case Cause::libraryMismatch: return "library_mismatch";
    case Cause::launchConfig: return "launch_config";
    case Cause::earlierError: return "earlier_error";
    case Cause::shuttingDown: return "shutting_down";
    case Cause::badArgument: return "bad_argument";
    case Cause::forked: return "forked";
    case Cause::noContext: return "no_context";
    case Cause::captureViolation: return "capture_violation";
    case Cause::numerical: return "numerical";
    case Cause::user: return "user";
  }
  return "unknown";
}

std::error_code Error::code() const noexcept { return detailsOf(*this).code; }
const std::string& Error::expression() const noexcept { return detailsOf(*this).expression.owned(); }
const std::string& Error::message() const noexcept { return detailsOf(*this).message; }
Cause Error::cause() const noexcept { return detailsOf(*this).diagnosis.cause; }

Location Error::location() const noexcept {
  const detail::Details& details = detailsOf(*this);
  return {details.file.get(), details.line, details.function.get()};
}

std::string Error::report() const {
  detail::Writer writer;
  detail::renderText(detailsOf(*this), writer);
  return std::string(writer.view());
}

std::string toJson(const Error& error) {
  detail::Writer writer;
  detail::renderJson(detailsOf(error), writer);
  return std::string(writer.view());
}

Exception::Exception(const Error& error) : std::system_error(error.code()), error_(error), report_(error.report()) {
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

const char* Exception::what() const noexcept { return report_.what(); }

}  // namespace gpucheck
