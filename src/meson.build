# The libraries compile fmt's headers in. Its library is passed on, if there is one, only for users of format.hpp.
system_fmt = dependency('fmt', required: false, allow_fallback: true)
is_fmt_recent = system_fmt.found() and system_fmt.version().version_compare('>=9')
fmt_headers = is_fmt_recent ? system_fmt : subproject('gpucheck-fmt').get_variable('fmt_dep')
fmt_dep = declare_dependency(
  compile_args: '-DFMT_HEADER_ONLY=',
  dependencies: fmt_headers.partial_dependency(compile_args: true, includes: true),
)
system_deps = [dependency('threads'), cpp.find_library('dl', required: false)]
is_static = get_option('default_library') == 'static'

private_include = include_directories('.')
internal = {
  'include_directories': [public_include, private_include],
  'gnu_symbol_visibility': 'inlineshidden',
  # A parent project may choose otherwise for its own code.
  'override_options': meson.is_subproject() ? ['cpp_std=c++17', 'c_std=c11', 'cpp_eh=default', 'cpp_rtti=true'] : [],
}
installed = {
  'version': meson.project_version(),
  'soversion': meson.project_version().split('.')[0],
  # Exit handlers and error categories point into the library, so it must not be unloaded.
  'link_args': ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', '-Wl,-z,nodelete'],
  'link_depends': files('exports.map'),
  'install': true,
  'install_rpath': '$ORIGIN',
}

gpucheck_lib = library(
  'gpucheck',
  'gpucheck.cpp',
  'old_string_abi.cpp',
  dependencies: [fmt_dep, system_deps],
  kwargs: internal + installed,
)

gpucheck_dep = declare_dependency(link_with: gpucheck_lib, include_directories: public_include, dependencies: system_fmt)
meson.override_dependency('gpucheck', gpucheck_dep)

# A C or Fortran program that links the static library needs the C++ runtime named.
cpp_runtime = [cpp.get_define('_LIBCPP_VERSION', prefix: '#include <cstddef>') == '' ? '-lstdc++' : '-lc++', '-lm']
system_libs = cpp_runtime + ['-ldl', '-lpthread']
# Lets a program use format.hpp without naming fmt, which pkg-config cannot require optionally.
fmt_cflags = ['-DFMT_HEADER_ONLY=']
if system_fmt.type_name() == 'pkgconfig' and system_fmt.get_variable('includedir') != '/usr/include'
  fmt_cflags += '-I' + system_fmt.get_variable('includedir')
endif
pkgconfig.generate(
  name: 'gpucheck',
  description: 'Error checks and diagnostics for CUDA and its libraries',
  libraries: ['-L${libdir}', '-lgpucheck'] + (is_static ? system_libs : []),
  libraries_private: is_static ? [] : system_libs,
  extra_cflags: fmt_cflags,
)

# 0.186 reads NVIDIA's inlining records.
wants_elfutils = get_option('locate').enabled() or get_option('trace').enabled()
elfutils = [dependency('libelf', required: wants_elfutils), dependency('libdw', version: '>=0.186', required: wants_elfutils)]
has_elfutils = elfutils[0].found() and elfutils[1].found()

subdir('trace')
subdir('locate')
subdir('fortran')
