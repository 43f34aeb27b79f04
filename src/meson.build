fmt_dep = dependency('fmt', version: '>=9')
system_deps = [dependency('threads'), cpp.find_library('dl', required: false)]
is_static = get_option('default_library') == 'static'

private_include = include_directories('.')
internal = {
  'include_directories': [public_include, private_include],
  'c_args': ['-D_GNU_SOURCE'],
  'gnu_symbol_visibility': 'inlineshidden',
  # A parent project may choose otherwise for its own code.
  'override_options': meson.is_subproject() ? ['cpp_std=c++17', 'c_std=c11', 'cpp_eh=default', 'cpp_rtti=true'] : [],
}
installed = {
  'version': meson.project_version(),
  'soversion': '1',
  # Exit handlers and error categories point into the library, so it must not be unloaded.
  'link_args': ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', '-Wl,-z,nodelete'],
  'link_depends': files('exports.map'),
  'install': true,
  'install_rpath': '$ORIGIN',
}

gpucheck_lib = library(
  'gpucheck',
  'c_api.cpp',
  'diagnosis/attribution.cpp',
  'diagnosis/call.cpp',
  'diagnosis/diagnose.cpp',
  'diagnosis/numerical.cpp',
  'diagnosis/rules_call.cpp',
  'diagnosis/rules_context.cpp',
  'diagnosis/rules_memory.cpp',
  'diagnosis/rules_startup.cpp',
  'error/arguments.cpp',
  'error/error.cpp',
  'error/failure.cpp',
  'error/locator.cpp',
  'error/record.cpp',
  'evidence/collect.cpp',
  'evidence/driver.cpp',
  'evidence/driver_log.cpp',
  'evidence/libraries.cpp',
  'evidence/process.cpp',
  'injection.cpp',
  'policy/mpi.cpp',
  'policy/terminate.cpp',
  'policy/throw.cpp',
  'policy/warn.cpp',
  'report/fault.cpp',
  'report/handler.cpp',
  'report/json.cpp',
  'report/output.cpp',
  'report/text.cpp',
  'report/writer.cpp',
  'status/categories.cpp',
  'status/tables.cpp',
  'support/settings.cpp',
  dependencies: [fmt_dep, system_deps],
  kwargs: internal + installed,
)

gpucheck_dep = declare_dependency(link_with: gpucheck_lib, include_directories: public_include, dependencies: fmt_dep)
meson.override_dependency('gpucheck', gpucheck_dep)

# A C or Fortran program that links the static library needs the C++ runtime named.
cpp_runtime = [cpp.get_define('_LIBCPP_VERSION', prefix: '#include <cstddef>') == '' ? '-lstdc++' : '-lc++', '-lm']
system_libs = cpp_runtime + ['-ldl', '-lpthread']
pkgconfig.generate(
  name: 'gpucheck',
  description: 'Error checks and diagnostics for CUDA and its libraries',
  libraries: ['-L${libdir}', '-lgpucheck'] + (is_static ? system_libs : []),
  libraries_private: is_static ? [] : system_libs,
  requires: 'fmt',
)

subdir('locate')
subdir('fortran')
