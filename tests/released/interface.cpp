// Uses every C++ name that the released docs show. Build it with -DGPUCHECK_TESTING.
#include <cstdio>
#include <cstring>
#include <gpucheck/gpucheck.hpp>
#include <gpucheck/print.hpp>
#include <gpucheck/testing.hpp>
#include <memory>
#include <sstream>
#include <string>

#ifndef WITHOUT_FMT
#include <gpucheck/format.hpp>
#endif
#if __cplusplus > 202002L
#include <gpucheck/expected.hpp>
#endif
#ifdef WITH_CCCL
#include <gpucheck/cuda_expected.hpp>
#endif
#ifdef GPUCHECK_WITH_LOCATE
#include <gpucheck/locate.hpp>
#endif
#ifdef WITH_TRACE
#include <gpucheck/trace.hpp>
#endif

using namespace gpucheck;

enum class Codec { fine, full };
template <>
struct gpucheck::StatusTraits<Codec> {
  static constexpr const char* library = "codec";
  static constexpr auto success = Codec::fine;
  static constexpr StatusInfo statuses[] = {{Codec::full, "CODEC_FULL", "does not fit", Condition::outOfMemory}};
};

namespace {

int broken = 0;
std::string lastReport;

void hold(bool condition, int line = __builtin_LINE()) {
  if (!condition) std::printf("line %d does not hold\n", line);
  broken += condition ? 0 : 1;
}

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

template <class Thrown = Exception, class Action>
Error thrownBy(Action action) {
  try {
    action();
  } catch (const Thrown& thrown) {
    hold(thrown.what() == thrown.error().report() && thrown.code() == thrown.error().code());
    return thrown.error();
  }
  throw std::logic_error("nothing was thrown");
}

CufftStatus good(int* out) { return *out = 42, CufftStatus::success; }
CufftStatus bad(int /*unused*/ = 0) { return CufftStatus::invalidPlan; }

struct Counting {
  static int onSuccess() { return 0; }
  static int onSuccess(int value) { return value; }
  static int onFailure(const Error& /*unused*/) { return -1; }
};

void statuses() {
  hold(std::strcmp(name(CudaStatus::memoryAllocation), "cudaErrorMemoryAllocation") == 0);
  hold(std::strlen(describe(DriverStatus::invalidValue)) > 0);
  for (const std::error_code code :
       {std::error_code(CudaStatus::memoryAllocation), errorCode(DriverStatus::outOfMemory),
        errorCode(CublasStatus::allocFailed), errorCode(CufftStatus::allocFailed),
        errorCode(CusparseStatus::allocFailed), errorCode(CurandStatus::allocationFailed),
        errorCode(CusolverStatus::allocFailed), errorCode(NvrtcStatus::outOfMemory),
        errorCode(CudnnStatus::internalErrorHostAllocationFailed), errorCode(Codec::full)})
    hold(code == Condition::outOfMemory && code == std::errc::not_enough_memory);
  hold(make_error_code(NcclStatus::invalidArgument) == make_error_condition(Condition::invalidArgument));
  hold(errorCode(CudaStatus::notSupported) == Condition::notSupported);
  hold(errorCode(CublasStatus::notInitialized) == Condition::notInitialized);
  hold(errorCode(CudaStatus::illegalAddress) == Condition::contextLost);
  hold(errorCode(CudaStatus::notReady) == Condition::notReady);
  for (const std::error_code code : {errorCode(NppResult::nullPointerError), errorCode(NvjpegStatus::invalidParameter),
                                     errorCode(NvjitlinkStatus::invalidInput), errorCode(NvmlStatus::invalidArgument)})
    hold(code == std::errc::invalid_argument);
  GPUCHECK(NppResult::noOperationWarning);
  const StatusInfo& row = StatusTraits<Codec>::statuses[0];
  hold(row.code == 1 && row.condition == Condition::outOfMemory && *row.name == 'C' && *row.description == 'd');

  std::string words;
  int number = 0;
  for (const Cause cause : {Cause::unknown,      Cause::earlierFault, Cause::kernelFault,       Cause::noDriver,
                            Cause::stubDriver,   Cause::oldDriver,    Cause::driverSetup,       Cause::noVisibleDevice,
                            Cause::outOfMemory,  Cause::sanitizer,    Cause::wrongArchitecture, Cause::libraryMismatch,
                            Cause::launchConfig, Cause::earlierError, Cause::shuttingDown,      Cause::badArgument,
                            Cause::forked,       Cause::noContext,    Cause::captureViolation,  Cause::numerical,
                            Cause::user}) {
    hold(static_cast<int>(cause) == number++);
    words.append(name(cause)).append(" ");
  }
  hold(words ==
       "unknown earlier_fault kernel_fault no_driver stub_driver old_driver driver_setup no_visible_device "
       "out_of_memory sanitizer wrong_architecture library_mismatch launch_config earlier_error shutting_down "
       "bad_argument forked no_context capture_violation numerical user ");
}

void errors() {
  const int line = __LINE__ + 1;
  const Error error = thrownBy([] { GPUCHECK_MSG("text", bad()); });
  hold(error.code() == CufftStatus::invalidPlan && error.cause() == Cause::badArgument);
  hold(error.expression() == "bad()" && error.message() == "text" && &error.message() == &error.message());
  hold(error.location().line() == line && has(error.location().file(), "interface.cpp"));
  hold(Location("f", 1, "g").function()[0] == 'g' && Location::current().line() == __LINE__);
  hold(thrownBy([&] { error.raise(); }).report() == error.report());
  for (const char* field : {"file", "line", "function", "expression", "library", "code", "name", "cause", "message",
                            "description", "summary", "seen", "advice"})
    hold(has(toJson(error), ("\"" + std::string(field) + "\":").c_str()));
  hold(has(toJson(thrownBy([] { GPUCHECK_CALL(bad, 7); })), R"("arguments":[{"name":"7","value":"7"}])"));
  thrownBy<OutOfMemory>([] { GPUCHECK(Codec::full); });
  thrownBy<ContextLost>([] { GPUCHECK_THROW(CudaStatus::illegalAddress); });
  Exception copy(error);
  copy = Exception(copy);
  hold(static_cast<const std::system_error&>(copy).code() == error.code());
#ifndef WITHOUT_FMT
  hold(fmt::format("{} {} {}", bad(), Cause::user, Location("f", 1, "g")) == "CUFFT_INVALID_PLAN user f:1");
  hold(fmt::format("{}", error) == error.report());
#endif
}

/// These have nothing to show without a GPU, the trace or the locator.
template <class... Members>
void mention(Members... /*unused*/) {}

void parts() {
  const Error error = thrownBy([] { GPUCHECK_CALL(bad, 7); });
  hold(error.statusName() == "CUFFT_INVALID_PLAN" && error.description() == describe(bad()));
  hold(!error.summary().empty() && error.advice().empty() && error.seen().empty() && error.work().empty());
  hold(error.arguments().size() == 1 && error.arguments()[0].name == "7" && error.arguments().begin()->value == "7");
  hold(error.folded() == 0 && error.rank() == -1 && error.host().empty());
  hold(error.call() == nullptr && error.fault() == nullptr);
  mention(error.callers(), error.device(), &Error::Argument::is);
  mention(&Error::Call::function, &Error::Call::at, &Error::Call::arguments);
  using Device = Error::Device;
  mention(&Device::index, &Device::name, &Device::sm, &Device::freeBytes, &Device::totalBytes);
  using Fault = Error::Fault;
  mention(&Fault::kind, &Fault::kernel, &Fault::function, &Fault::frames, &Fault::block, &Fault::thread,
          &Fault::gridSize, &Fault::blockSize, &Fault::arguments, &Fault::dump);

  std::ostringstream text;
  text << bad() << ' ' << Cause::user << ' ' << Location("f", 1, "g") << ' ' << error;
  hold(text.str() == "CUFFT_INVALID_PLAN user f:1 " + error.report());
  hold(GPUCHECK_VERSION_STRING == std::to_string(GPUCHECK_VERSION_MAJOR) + "." +
                                      std::to_string(GPUCHECK_VERSION_MINOR) + "." +
                                      std::to_string(GPUCHECK_VERSION_PATCH));
}

void checks() {
  int value = 0;
  GPUCHECK_EXIT(good(&value));
  GPUCHECK_WITH(Exit, good(&value));
  GPUCHECK_ABORT(good(&value));
  GPUCHECK_WITH(Abort, good(&value));
  GPUCHECK_WITH(Throw, good(&value));
  GPUCHECK_LAUNCH(good(&value));
  nothingIfOk(good(&value));
  hold(resultIfOk(good(&value), value) == 42 && resultOf<int>(good) == 42 && resultOf<int, Counting>(good) == 42);
  hold(checkStatus<CufftStatus, Counting>(1, Location::current()) == -1 && fail<Counting>("text") == -1);
  hold(GPUCHECK(tolerate(bad(), CufftStatus::invalidPlan)) == CufftStatus::invalidPlan);
  hold(tolerate(bad(), CufftStatus::invalidPlan).status() == CufftStatus::invalidPlan);
  hold(thrownBy([] { fail("text"); }).cause() == Cause::user);
  GPUCHECK_ASSERT(value == 42);
  GPUCHECK_ASSERT(value == 42, "text");
  hold(thrownBy([&] { GPUCHECK_ASSERT(value == 0, "%d", value); }).message() == "42");
  hold(thrownBy([] { GPUCHECK(solverInfo(2, "potrf")); }).cause() == Cause::numerical);
  hold(thrownBy([&] { GPUCHECK(zeroPivot(CusparseStatus::zeroPivot, value)); }).cause() == Cause::numerical);

  const ReportHandler previous = setReportHandler([](const Error& error) { lastReport = error.report(); });
  hold(previous == printReport);
  hold(!GPUCHECK_WARN(GPUCHECK_NOTED("halo", GPUCHECK_ARGS(bad, 1))) && has(lastReport, "halo"));
  hold(GPUCHECK_WITH(Warn, GPUCHECK_LAUNCHED(good(&value))));
  hold(!Warn::onFailure(thrownBy([] { fail("held"); })) && has(lastReport, "held"));
  setReportHandler([](const Error& /*unused*/, void* count) { ++*static_cast<int*>(count); }, &value);
  const bool passed = GPUCHECK_WARN(bad());
  hold(!passed && value == 43);
  setReportHandler(nullptr);
  setReportFormat(ReportFormat::json);
  setReportFormat(ReportFormat::text);
  const AbortHook hook = [](int) {};
  hold(setAbortHook(hook) == nullptr && setAbortHook(nullptr) == hook);
}

CudnnStatus cudnnCreate() { return CudnnStatus::success; }

void injection() {
  int value = 0;
  const testing::Injection counter(0, CudaStatus::unknown);
  GPUCHECK(cudnnCreate());
  hold(counter.checks() == 1 && !counter.fired());
  const testing::Injection named("good", CudaStatus::memoryAllocation, 2);
  GPUCHECK(good(&value));
  thrownBy<OutOfMemory>([&] { GPUCHECK(good(&value)); });
  hold(named.fired());
}

#if __cplusplus > 202002L
Expected<int> viaStd() {
  GPUCHECK_TRY(GPUCHECK_WITH(Expect, bad()));
  return GPUCHECK_TRY_VALUE(Expected<int>(1));
}
#endif
#ifdef WITH_CCCL
CudaExpected<int> viaCccl() {
  GPUCHECK_TRY(GPUCHECK_WITH(CudaExpect, bad()));
  return 1;
}
#endif

}  // namespace

int main() try {
#ifdef GPUCHECK_WITH_LOCATE
  hold(locateFaults(Dumps::remove) && locateFaults() && Dumps::keep != Dumps::remove);
  GPUCHECK(tolerate(CudaStatus::success, CudaStatus::notReady));
#endif
#ifdef WITH_TRACE
  for (const Tracing mode : {Tracing::report, Tracing::on, Tracing::off}) setTracing(mode);
#endif
  statuses();
  errors();
  parts();
  checks();
  injection();
#if __cplusplus > 202002L
  hold(viaStd().error().code() == bad());
#endif
#ifdef WITH_CCCL
  hold(viaCccl().error().code() == bad());
#endif
  if (broken == 0) std::puts("all held");
  return broken;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
