has_trace = has_elfutils and get_option('trace').allowed()
if not has_trace
  subdir_done()
endif

trace_lib = library(
  'gpucheck-trace',
  'library.cpp',
  cpp_args: '-fno-plt',
  link_with: gpucheck_lib,
  dependencies: [elfutils, fmt_dep, system_deps],
  kwargs: internal + installed,
)

# A wrapper for each symbol of each traced row.
wrappers = {}
wrap_flags = ['--undefined=gpucheckKeepTrace']
foreach row : fs.read('../status/functions.def').split('\n')
  if not row.endswith('")')
    continue
  endif
  columns = row.split('"')
  parameters = []
  arguments = []
  words = ''
  foreach declaration : columns[3] == '' ? [] : columns[3].split(', ')
    argument = 'a@0@'.format(arguments.length())
    parameters += 'PASSED("@0@") @1@'.format(declaration, argument)
    arguments += argument
    words += 'wordOf(@0@), '.format(argument)
  endforeach
  foreach symbol : columns[1].replace('*', row.split(', ')[1]).split()
    wrap_flags += '--wrap=' + symbol
    if not row.contains('readsLastError') and not row.contains('configuresLaunch')  # those are written by hand
      wrapper = configure_file(
        input: 'wrappers/wrapper.cpp.in',
        output: symbol + '.cpp',
        configuration: {
          'SYMBOL': symbol,
          'LIBRARY': row.split('(')[1].split(',')[0],
          'PARAMETERS': ', '.join(parameters),
          'ARGUMENTS': ', '.join(arguments),
          'WORDS': words,
        },
      )
      wrappers += {symbol: wrapper}
    endif
  endforeach
endforeach

module_wrappers = files('wrappers/module.cpp')
wrapper_sources = module_wrappers + files('wrappers/chevrons.cpp')
foreach _, wrapper : wrappers
  wrapper_sources += wrapper
endforeach

wrappers_lib = static_library(
  'gpucheck-trace-wrappers',
  wrapper_sources,
  cpp_args: '-fno-plt',
  pic: true,
  install: true,
  kwargs: internal + {'override_options': internal['override_options'] + ['b_sanitize=none', 'b_lto=false', 'debug=false']},
)

# Hundreds of flags go in a file, to be passed as -Xlinker @FILE: nvcc does not know -Wl. The host compiler expands the
# file itself, so each flag but the first brings its own -Xlinker.
trace_flags = configure_file(
  input: 'wrappers/flags.in',
  output: 'gpucheck-trace.flags',
  configuration: {'FLAGS': '\n-Xlinker '.join(wrap_flags)},
  install_dir: get_option('libdir'),
)

gpucheck_trace_dep = declare_dependency(
  link_with: [wrappers_lib, trace_lib],
  link_args: ['-Wl,' + ','.join(wrap_flags)],
  dependencies: gpucheck_dep,
)
meson.override_dependency('gpucheck-trace', gpucheck_trace_dep)

pkgconfig.generate(
  name: 'gpucheck-trace',
  description: 'Adds the values, the history and the callers of a failed CUDA call to its report',
  libraries: ['-Xlinker @${libdir}/gpucheck-trace.flags', '-L${libdir}', '-lgpucheck-trace-wrappers', '-lgpucheck-trace'],
  requires: ['gpucheck'] + (is_static ? ['libdw', 'libelf'] : []),
  requires_private: is_static ? [] : ['libdw', 'libelf'],
)
