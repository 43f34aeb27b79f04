scenario_deps = [test_deps, cuda['cudart'], cuda['driver'], cuda['cublas'], cuda['cufft'], cuda['cusparse']]
scenario_deps += [cuda['curand'], cuda['cusolver'], optional_vendor_deps]
with_arch = native_arch + doctest_flags
other_gpu = has_gpu and run_command('nvidia-smi', '--query-gpu=compute_cap', '--format=csv', check: true).stdout().contains('7.5') ? '90' : '75'

scenario_lib = static_library('scenario', 'scenario.cpp', dependencies: scenario_deps)
gpu = {'suite': 'gpu', 'is_parallel': false, 'timeout': 600}

causes = executable(
  'causes',
  'arguments.cpp',
  'decoys.cpp',
  'memory.cpp',
  'startup.cpp',
  compile_cuda.process('faults.cu', 'launches.cu', extra_args: with_arch),
  compile_cuda.process('architecture.cu', extra_args: doctest_flags + ['-gencode', 'arch=compute_@0@,code=sm_@0@'.format(other_gpu)]),
  link_with: scenario_lib,
  dependencies: scenario_deps,
)
test('causes', python, args: [files('each_case.py'), causes], env: test_env, kwargs: gpu)

mismatch = executable('mismatch', 'mismatch.cpp', link_with: scenario_lib, dependencies: scenario_deps)
foreach case, variable : {'mixedCublas': 'GPUCHECK_TEST_OTHER_CUBLAS', 'mixedDriver': 'GPUCHECK_TEST_OTHER_DRIVER'}
  test(case, python, args: [files('each_case.py'), mismatch, case, variable], env: test_env, kwargs: gpu)
endforeach

if cpp.has_link_argument('-fsanitize=address') and get_option('b_sanitize') == 'none'
  sanitizer = executable('sanitizer', 'sanitizer.cpp', link_args: '-fsanitize=address', link_with: scenario_lib, dependencies: scenario_deps)
  test('AddressSanitizer', python, args: [files('each_case.py'), sanitizer], env: test_env + {'ASAN_OPTIONS': 'detect_leaks=0'}, kwargs: gpu)
endif

crash_libs = [cuda['cudart'], cuda['cublas'], cuda['driver'], system_deps]
programs = {
  'CRASHES': executable('crashes', compile_cuda.process('crashes.cu', extra_args: native_arch + ['-lineinfo']), link_language: 'cpp', dependencies: [gpucheck_dep, crash_libs]),
}
if has_locate
  programs += {
    'LOCATE': locate_exe,
    'CRASHES_LINKED': executable(
      'crashes-linked',
      compile_cuda.process('crashes.cu', extra_args: native_arch + locate_cflags + ['-lineinfo']),
      link_language: 'cpp',
      dependencies: [gpucheck_locate_dep, crash_libs],
    ),
  }
endif
if is_variable('demo')
  programs += {'DEMO': demo, 'DEVICE_ARRAY': device_array}
endif

env = test_env
foreach name, program : programs
  env += {name: program.full_path()}
endforeach
foreach name : ['locate', 'programs']
  test(name, python, args: files('test_@0@.py'.format(name)), protocol: 'tap', env: env, kwargs: gpu)
endforeach
