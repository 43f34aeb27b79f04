// Where reports go, and what happens before the process ends. All of it is thread-safe.
#pragma once

#include "error.hpp"

GPUCHECK_DETAIL_BEGIN_PUBLIC

enum class ReportFormat { text, json };

/// Sets the format of printed reports, overriding GPUCHECK_REPORT.
GPUCHECK_DETAIL_API void setReportFormat(ReportFormat format) noexcept;

/// Writes the report to stderr, in one piece. This is the default handler.
GPUCHECK_DETAIL_API void printReport(const Error& error) noexcept;

using ReportHandler = void (*)(const Error& error);

/// Sends reports to `handler`, one at a time, and returns the previous handler. nullptr restores printReport.
GPUCHECK_DETAIL_API ReportHandler setReportHandler(ReportHandler handler) noexcept;

/// The same, for a handler that is given `user` with each report. Once another handler has been set, this one is not
/// running, so `user` may go.
GPUCHECK_DETAIL_API void setReportHandler(void (*handler)(const Error& error, void* user), void* user) noexcept;

using AbortHook = void (*)(int exitCode);

/// Runs `hook` once before gpucheck ends the process: after the report, before the exit handlers. Returns the previous
/// hook.
GPUCHECK_DETAIL_API AbortHook setAbortHook(AbortHook hook) noexcept;

GPUCHECK_DETAIL_END_PUBLIC
