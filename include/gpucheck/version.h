/* The release of these headers. Every other header includes this one. */
#pragma once

/* NOLINTBEGIN(modernize-macro-to-enum): for #if */
#define GPUCHECK_VERSION_MAJOR 2
#define GPUCHECK_VERSION_MINOR 0
#define GPUCHECK_VERSION_PATCH 0
/* NOLINTEND(modernize-macro-to-enum) */
#define GPUCHECK_VERSION (GPUCHECK_VERSION_MAJOR * 10000 + GPUCHECK_VERSION_MINOR * 100 + GPUCHECK_VERSION_PATCH)
#define GPUCHECK_VERSION_STRING "2.0.0"
