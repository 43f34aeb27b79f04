// Small looks at the file system.
#pragma once

#include <gpucheck/detail/config.h>

#include <string>
#include <vector>

GPUCHECK_DETAIL_BEGIN

GPUCHECK_DETAIL_API bool fileExists(const char* path) noexcept;
/// Up to the first `most` bytes, or "" if the file cannot be read.
GPUCHECK_DETAIL_API std::string startOfFile(const std::string& path, std::size_t most = 512);
std::vector<std::string> namesIn(const std::string& directory);

GPUCHECK_DETAIL_END
