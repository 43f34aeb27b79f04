// The environment turns dumps on only before cuInit. Between cuInit and the first context, the driver's API still can.
#pragma once

#include <gpucheck/detail/config.h>

#include <string>

GPUCHECK_DETAIL_BEGIN

enum class DriverStage { notStarted, initialized, hasContext };

DriverStage driverStage() noexcept;
bool enableDumpsInDriver(std::string path);

/// False if the library with which the driver writes dumps is missing, as it is in some containers.
bool hasDumpWriter();

GPUCHECK_DETAIL_END
