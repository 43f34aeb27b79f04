#pragma once

#include <doctest/doctest.h>

#include <gpucheck/gpucheck.hpp>
#include <ostream>
#include <string>
#include <vector>

/// Collects the reports made while it lives.
class Capture {
 public:
  Capture() : previous_(gpucheck::setReportHandler([](const gpucheck::Error& error) { errors.push_back(error); })) {}
  Capture(const Capture&) = delete;
  ~Capture() {
    gpucheck::setReportHandler(previous_);
    errors.clear();
  }

  /// The one report made since the last call.
  static gpucheck::Error take() {
    REQUIRE(errors.size() == 1);
    gpucheck::Error error = errors.front();
    errors.clear();
    return error;
  }

  static inline std::vector<gpucheck::Error> errors;

 private:
  gpucheck::ReportHandler previous_;
};

inline bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

/// The Error of the exception that `action` throws.
template <class Thrown = gpucheck::Exception, class Action>
gpucheck::Error thrownBy(Action action) {
  try {
    action();
  } catch (const Thrown& exception) {
    return exception.error();
  }
  throw std::logic_error("nothing was thrown");
}
