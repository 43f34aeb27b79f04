// Failures as std::expected. Needs C++23; cuda_expected.hpp works from C++17 and under nvcc.
#pragma once

#include <version>

#ifndef __cpp_lib_expected
#error "gpucheck: std::expected needs C++23. Before that, and under nvcc, use <gpucheck/cuda_expected.hpp>."
#endif

#include <expected>

#include "detail/expect.hpp"
#include "gpucheck.hpp"

GPUCHECK_DETAIL_BEGIN_PUBLIC

template <class T>
using Expected = std::expected<T, Error>;

struct Expect : detail::ExpectPolicy<std::expected> {};

GPUCHECK_DETAIL_END_PUBLIC
