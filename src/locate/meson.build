elfutils = [
  dependency('libelf', required: get_option('locate')),
  # 0.186 reads NVIDIA's inlining records.
  dependency('libdw', version: '>=0.186', required: get_option('locate')),
]
has_locate = elfutils[0].found() and elfutils[1].found()
if not has_locate
  subdir_done()
endif

dump_reader = static_library(
  'gpucheck-dump-reader',
  'cubin.cpp',
  'dump.cpp',
  'dump_file.cpp',
  'dump_place.cpp',
  dependencies: elfutils,
  pic: true,
  kwargs: internal,
)

locate_lib = library(
  'gpucheck-locate',
  'fence.c',
  'in_process.cpp',
  'late_start.cpp',
  objects: dump_reader.extract_all_objects(recursive: false),
  link_with: gpucheck_lib,
  dependencies: [elfutils, system_deps],
  kwargs: internal + installed,
)

keep_lib = static_library('gpucheck-locate-keep', 'keep.c', include_directories: public_include, pic: true, install: true)
locate_cflags = ['-DGPUCHECK_WITH_LOCATE']
gpucheck_locate_dep = declare_dependency(
  link_whole: keep_lib,
  link_with: locate_lib,
  compile_args: locate_cflags,
  dependencies: gpucheck_dep,
)
meson.override_dependency('gpucheck-locate', gpucheck_locate_dep)

# -Xlinker, because nvcc does not know -Wl.
pkgconfig.generate(
  name: 'gpucheck-locate',
  description: 'Names the kernel and source line of a GPU fault',
  libraries: ['-Xlinker --undefined=gpucheckKeepLocate', '-L${libdir}', '-lgpucheck-locate-keep', '-lgpucheck-locate'],
  requires: ['gpucheck'] + (is_static ? ['libdw', 'libelf'] : []),
  requires_private: is_static ? [] : ['libdw', 'libelf'],
  extra_cflags: locate_cflags,
)

preload = shared_module(
  'gpucheck-preload',
  'fence.c',
  'preload.c',
  dependencies: system_deps,
  kwargs: internal + {'override_options': ['b_sanitize=none', 'b_coverage=false', 'debug=false', 'optimization=2']},
)
preload_bytes = custom_target(
  output: 'preload.inc',
  input: preload,
  command: ['sh', '-c', 'od -An -v -tu1 "$0" | sed "s/[0-9][0-9]*/&,/g"', '@INPUT@'],
  capture: true,
)

# It takes the two report files that it needs and fmt's headers, so it runs without any of gpucheck's libraries.
locate_exe = executable(
  'gpucheck-locate',
  'command.cpp',
  'main.cpp',
  '../report/fault.cpp',
  '../report/writer.cpp',
  preload_bytes,
  link_with: dump_reader,
  dependencies: [elfutils, fmt_dep.partial_dependency(compile_args: true, includes: true)],
  install: true,
  kwargs: internal + {'cpp_args': ['-DFMT_HEADER_ONLY', '-DGPUCHECK_VERSION="@0@"'.format(meson.project_version())]},
)
meson.override_find_program('gpucheck-locate', locate_exe)
