// A diagnosed failure, and the exceptions that carry one.
#pragma once

#include <stdexcept>
#include <string>
#include <system_error>

#include "detail/config.h"

// An Error never reaches the device, but cuda::std::expected is device code too, and nvcc warns unless it could.
#ifdef __CUDACC__
#define GPUCHECK_DETAIL_ANYWHERE __host__ __device__
#else
#define GPUCHECK_DETAIL_ANYWHERE
#endif

namespace gpucheck {

/// Why a call failed, whatever its status said. docs/causes.md has a report for each. Later releases may add more.
enum class Cause {
  unknown,
  earlierFault,
  kernelFault,
  noDriver,
  stubDriver,
  oldDriver,
  driverSetup,
  noVisibleDevice,
  outOfMemory,
  sanitizer,
  wrongArchitecture,
  libraryMismatch,
  launchConfig,
  earlierError,
  shuttingDown,
  badArgument,
  forked,
  noContext,
  captureViolation,
  numerical,
  user,
};

/// The word used in JSON reports, such as "out_of_memory".
GPUCHECK_DETAIL_API const char* name(Cause cause) noexcept;

/// A place in the source. It does not own its strings.
class Location {
 public:
  constexpr Location(const char* fileName, int lineNumber, const char* functionName) noexcept
      : file_(fileName), function_(functionName), line_(lineNumber) {}

  /// As a default argument, the caller's location.
  static constexpr Location current(const char* fileName = __builtin_FILE(), int lineNumber = __builtin_LINE(),
                                    const char* functionName = __builtin_FUNCTION()) noexcept {
    return {fileName, lineNumber, functionName};
  }

  [[nodiscard]] constexpr const char* file() const noexcept { return file_; }
  [[nodiscard]] constexpr int line() const noexcept { return line_; }
  [[nodiscard]] constexpr const char* function() const noexcept { return function_; }

 private:
  const char* file_;
  const char* function_;
  int line_;
};

namespace detail {
struct Record;
struct ErrorAccess;
GPUCHECK_DETAIL_API void retain(Record* record) noexcept;
GPUCHECK_DETAIL_API void release(Record* record) noexcept;
}  // namespace detail

/// One pointer to a shared, immutable record. What the accessors return lives as long as any copy does.
class GPUCHECK_DETAIL_API Error {
 public:
  GPUCHECK_DETAIL_ANYWHERE Error(const Error& other) noexcept : record_(other.record_) {
#ifndef __CUDA_ARCH__
    if (record_ != nullptr) detail::retain(record_);
#endif
  }
  GPUCHECK_DETAIL_ANYWHERE Error(Error&& other) noexcept : record_(other.record_) { other.record_ = nullptr; }
  GPUCHECK_DETAIL_ANYWHERE Error& operator=(Error other) noexcept {
    detail::Record* const previous = record_;
    record_ = other.record_;
    other.record_ = previous;
    return *this;
  }
  GPUCHECK_DETAIL_ANYWHERE ~Error() {
#ifndef __CUDA_ARCH__
    if (record_ != nullptr) detail::release(record_);
#endif
  }

  [[nodiscard]] std::error_code code() const noexcept;
  [[nodiscard]] Location location() const noexcept;
  /// The call as written. Empty for the functions, which cannot see it.
  [[nodiscard]] const std::string& expression() const noexcept;
  /// The caller's text, or empty.
  [[nodiscard]] const std::string& message() const noexcept;
  [[nodiscard]] Cause cause() const noexcept;
  /// The text report, without colour or a final newline.
  [[nodiscard]] std::string report() const;

  /// Throws this error, unchanged, as the Throw policy does.
  [[noreturn]] void raise() const;

 private:
  friend struct detail::ErrorAccess;
  explicit Error(detail::Record* record) noexcept : record_(record) {}

  detail::Record* record_;
};

/// The JSON report: one object on one line, without a final newline.
GPUCHECK_DETAIL_API std::string toJson(const Error& error);

class GPUCHECK_DETAIL_API Exception : public std::system_error {
 public:
  explicit Exception(const Error& error);
  Exception(const Exception& other) noexcept;
  Exception& operator=(const Exception& other) noexcept;
  ~Exception() override;

  [[nodiscard]] const Error& error() const noexcept { return error_; }
  /// The report.
  [[nodiscard]] const char* what() const noexcept override;

 private:
  Error error_;
  std::runtime_error report_;  // a string that copies without throwing
};

/// Thrown for Cause::outOfMemory.
class GPUCHECK_DETAIL_API OutOfMemory : public Exception {
 public:
  using Exception::Exception;
};

/// Thrown for Cause::earlierFault and Cause::kernelFault. No later GPU work can succeed in this process.
class GPUCHECK_DETAIL_API ContextLost : public Exception {
 public:
  using Exception::Exception;
};

}  // namespace gpucheck
