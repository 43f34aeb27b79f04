// The pieces of exit and abort, for a process that has to go through both, or to do more between them.
#pragma once

#include <gpucheck/detail/config.h>

GPUCHECK_DETAIL_BEGIN

/// Has the next thread that calls exit run `action` ahead of the handlers that are registered so far.
void interceptExit(void (*action)(int exitCode, void* unused)) noexcept;

/// Runs the atexit handlers and the static and library destructors that have not been started yet.
void runExitHandlers() noexcept;

/// Has `action` run in place of an abort, or of a crash that the program does not handle, on the thread that meets it.
/// It must not return.
void interceptCrashes(void (*action)(bool isAbort) noexcept) noexcept;

/// Aborts past interceptCrashes, and unless `atOnce` through the program's own handler of that signal.
[[noreturn]] void abortProcess(bool atOnce) noexcept;

[[noreturn]] void waitForEver() noexcept;

GPUCHECK_DETAIL_END
