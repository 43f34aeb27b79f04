// What comes before gpucheck ends the process, in this order: the report, the program's output, its hook, MPI_Abort.
#pragma once

#include <gpucheck/error.hpp>

GPUCHECK_DETAIL_BEGIN

/// For when the process may be about to end: delivers the error in flight and then this one, each once, and one fault
/// once.
void deliverBeforeEnd(const Error& error) noexcept;

/// Does all but MPI_Abort. Only the first thread to come gets true. Another waits for that one to end the process.
bool prepareToEnd() noexcept;

/// Has `action` run before the abort hook.
void setCleanUp(void (*action)() noexcept) noexcept;

/// Returns at once unless another thread is ending the process.
void awaitEndInProgress() noexcept;

/// Calls MPI_Abort if MPI is running and is one whose MPI_COMM_WORLD is known. Otherwise it returns.
void abortMpiJob() noexcept;

GPUCHECK_DETAIL_END
