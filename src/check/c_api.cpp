#include <gpucheck/gpucheck.h>

#include <gpucheck/detail/compat.hpp>

#include "status/tables.hpp"

namespace {

const gpucheck::detail::Library& libraryNumbered(int id) {
  return gpucheck::detail::builtInLibrary(id != gpucheck::detail::ownLibrary ? id : 0);
}

}  // namespace

const char* gpucheckName(GpucheckLibrary library, int status) {
  return gpucheck::detail::infoOf(libraryNumbered(library), status).name;
}

const char* gpucheckDescribe(GpucheckLibrary library, int status) {
  return gpucheck::detail::infoOf(libraryNumbered(library), status).description;
}

GpucheckAbortHook gpucheckSetAbortHook(GpucheckAbortHook hook) { return gpucheck::setAbortHook(hook); }

void gpucheckDetailFail(GpucheckAction action, int library, int status, int runtimeVersion, const char* message,
                        const char* expression, const char* file, int line, const char* function) {
  using namespace gpucheck;
  Error error = detail::diagnosedError({&libraryNumbered(library), status, detail::Origin::call, runtimeVersion},
                                       {line, file, function, expression});
  if (!detail::textOf(message).empty()) error = detail::withMessage(error, message);
  if (action == GPUCHECK_ACTION_EXIT) detail::Exit::onFailure(error);
  if (action != GPUCHECK_ACTION_WARN) Abort::onFailure(error);
  Warn::onFailure(error);
}
