// gpucheck's environment variables. Values are read in any letter case.
#pragma once

#include <gpucheck/detail/config.h>

GPUCHECK_DETAIL_BEGIN

/// Says so if the variable holds something. For when environmentChoice gave -1.
GPUCHECK_DETAIL_API void warnIfSet(const char* name, const char* choices) noexcept;

/// An on/off variable, off by default. Each call warns of a value that is not understood, so call it once.
GPUCHECK_DETAIL_API bool environmentFlag(const char* name) noexcept;

GPUCHECK_DETAIL_END
