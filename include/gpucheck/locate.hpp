// The fault locator: names the kernel and source line of a device fault. Link gpucheck-locate.
#pragma once

#include "detail/config.h"

GPUCHECK_DETAIL_BEGIN_PUBLIC

enum class Dumps { remove, keep };

/// Does what GPUCHECK_LOCATE=1 does; Dumps::keep adds GPUCHECK_LOCATE_KEEP=1. Call it at the top of main, before CUDA
/// or any thread starts, since it sets environment variables. If it cannot work, it says why and returns false.
GPUCHECK_DETAIL_API bool locateFaults(Dumps dumps = Dumps::remove) noexcept;

GPUCHECK_DETAIL_END_PUBLIC
