scenario_deps = [test_deps, cuda['driver'], every_library]
with_arch = native_arch + doctest_flags
other_gpu = has_gpu and run_command('nvidia-smi', '--query-gpu=compute_cap', '--format=csv', check: true).stdout().contains('7.5') ? '90' : '75'

scenario_lib = static_library('scenario', 'scenario.cpp', dependencies: scenario_deps, kwargs: plain)
scenarios = {'link_with': scenario_lib, 'dependencies': scenario_deps} + plain
programs += {
  'CAUSES': executable(
    'causes',
    'arguments.cpp',
    'decoys.cpp',
    'memory.cpp',
    'startup.cpp',
    compile_cuda.process('faults.cu', 'launches.cu', extra_args: with_arch),
    compile_cuda.process('architecture.cu', extra_args: doctest_flags + ['-gencode', 'arch=compute_@0@,code=sm_@0@'.format(other_gpu)]),
    kwargs: scenarios,
  ),
  'MISMATCH': executable('mismatch', 'mismatch.cpp', kwargs: scenarios),
}
if cpp.has_link_argument('-fsanitize=address') and get_option('b_sanitize') == 'none'
  programs += {'SANITIZED': executable('sanitizer', 'sanitizer.cpp', link_args: '-fsanitize=address', kwargs: scenarios)}
endif

crash_libs = [cuda['cudart'], cuda['cublas'], cuda['driver'], system_deps]
with_lines = native_arch + ['-lineinfo']
programs += {
  'CRASHES': executable('crashes', compile_cuda.process('crashes.cu', extra_args: with_lines), link_language: 'cpp', dependencies: [gpucheck_dep, crash_libs]),
}
if has_locate
  programs += {
    'CRASHES_LINKED': executable(
      'crashes-linked',
      compile_cuda.process('crashes.cu', extra_args: with_lines + locate_cflags),
      link_language: 'cpp',
      dependencies: [gpucheck_locate_dep, crash_libs],
    ),
  }
endif
if has_locate
  late_faults = compile_cuda.process('late_faults.cu', extra_args: with_lines)
  late_object = static_library('late-faults', late_faults, pic: true, link_language: 'cpp')
  thrust_object = static_library('thrust-faults', compile_cuda.process('thrust_faults.cu', extra_args: with_lines + ['-g']), link_language: 'cpp')
  located = {'link_language': 'cpp', 'dependencies': [gpucheck_locate_dep, crash_libs]}
  programs += {
    'LATE_FAULTS': executable('late-faults', link_whole: late_object, kwargs: located),
    'LATE_FAULTS_PLUGIN': shared_module('late-faults-plugin', link_whole: late_object, kwargs: located),
    'BLOCKED_WAITS': executable('blocked-waits', compile_cuda.process('blocked_waits.cu', extra_args: native_arch), link_language: 'cpp', dependencies: [cuda['cudart'], system_deps]),
    'HOST_FUNCTIONS': executable('host-functions', compile_cuda.process('host_functions.cu', extra_args: native_arch), link_language: 'cpp', dependencies: [cuda['cudart'], system_deps]),
    'NEIGHBOURS': executable('neighbours', compile_cuda.process('neighbours.cu', extra_args: with_lines), link_language: 'cpp', dependencies: [cuda['cudart'], system_deps]),
    'THRUST_FAULTS': executable('thrust-faults', link_whole: thrust_object, kwargs: located),
  }
endif
if has_trace and has_locate
  unchanged = static_library('unchanged', compile_cuda.process('unchanged.cu', extra_args: native_arch + ['-g']), link_language: 'cpp')
  as_written = {'link_whole': unchanged, 'link_language': 'cpp'}
  programs += {
    'MISTAKES': executable(
      'mistakes',
      files('mistakes/dense.cpp', 'mistakes/images.cpp', 'mistakes/main.cpp', 'mistakes/memory.cpp', 'mistakes/random.cpp'),
      files('mistakes/sparse.cpp', 'mistakes/streams.cpp'),
      cuda['cudnn'].found() ? files('mistakes/networks.cpp') : [],
      compile_cuda.process('mistakes/kernels.cu', extra_args: with_lines + ['-g']),
      cpp_args: short_paths,
      override_options: ['optimization=0', 'debug=true'],
      dependencies: [gpucheck_trace_dep, gpucheck_locate_dep, every_library, cuda['driver'], system_deps],
    ),
    'WATCHED': executable(
      'watched',
      'mistakes/main.cpp',
      compile_cuda.process('watched/crashes.cu', 'watched/hangs.cu', 'watched/overruns.cu', extra_args: with_lines + ['-g']),
      override_options: ['optimization=0', 'debug=true'],
      dependencies: [gpucheck_trace_dep, gpucheck_locate_dep, crash_libs],
    ),
    'THRUST_TRACED': executable('thrust-traced', link_whole: thrust_object, link_language: 'cpp', dependencies: [gpucheck_trace_dep, gpucheck_locate_dep, crash_libs]),
    'UNCHANGED': executable('unchanged', dependencies: [crash_libs, cuda['cusparse']], kwargs: as_written),
    'UNCHANGED_TRACED': executable('unchanged-traced', dependencies: [gpucheck_trace_dep, crash_libs, cuda['cusparse']], kwargs: as_written),
  }
endif
