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
