// Facts about the process and the machine.
#pragma once

#include <string>

#include "model/evidence.hpp"

GPUCHECK_DETAIL_BEGIN

/// The NVIDIA kernel module's version, or "" if none is loaded.
std::string kernelModuleVersion();
Machine kindOfMachine() noexcept;
bool hasDeviceNodes() noexcept;
/// Whether this is a forked child that inherited an open connection to the GPU.
bool isForkedAfterInit();
/// Whether AddressSanitizer is running and guards the address range that the driver needs.
bool isShadowGapProtected() noexcept;
/// Whether a launch returns only when its kernel has ended, and with that kernel's fault.
bool launchesBlock() noexcept;

GPUCHECK_DETAIL_END
