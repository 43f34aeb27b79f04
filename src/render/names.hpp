// Makes the names of C++ functions short enough to read.
#pragma once

#include <gpucheck/detail/config.h>

#include <string>
#include <string_view>

#include "model/fault.hpp"

GPUCHECK_DETAIL_BEGIN

/// A long name loses its result type, its versioned namespaces and what its brackets hold. JSON keeps the whole.
GPUCHECK_DETAIL_API std::string shortened(std::string_view whole);

/// Whether a frame is the toolkit's, the system's or gpucheck's own, and so not where the user would look.
GPUCHECK_DETAIL_API bool isLibraryFrame(const SourceFrame& frame) noexcept;

/// The closed libraries' kernels have no line tables, and their users cannot rebuild them.
GPUCHECK_DETAIL_API bool isVendorsKernel(std::string_view name) noexcept;

/// A grid or a block as a launch would give it: "256", or "(16,16,1)".
GPUCHECK_DETAIL_API std::string shapeText(const Index3& shape);

GPUCHECK_DETAIL_END
