project(
  'gpucheck',
  ['cpp', 'c'],
  version: '2.0.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++17', 'c_std=c11', 'buildtype=debugoptimized', 'warning_level=3', 'pkgconfig.relocatable=true'],
)

cpp = meson.get_compiler('cpp')
fs = import('fs')
pkgconfig = import('pkgconfig')
if not meson.is_subproject()
  add_project_arguments('-Wshadow', '-Wconversion', language: ['c', 'cpp'])
endif

public_include = include_directories('include')
install_subdir('include/gpucheck', install_dir: get_option('includedir'))
subdir('src')
subdir('build-support/cmake')

if not meson.is_subproject() and (get_option('tests').allowed() or get_option('examples').allowed())
  subdir('build-support/toolkit')
  subdir('examples')
  subdir('tests')
  subdir('bench')
endif
