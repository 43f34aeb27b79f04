# With the library's objects, since these also test what it does not export.
core_sources = files('arguments.cpp', 'checks.cpp', 'driver_log.cpp', 'forms.cpp', 'functions.cpp', 'other_macros.cpp', 'reading.cpp', 'returning.cpp', 'rules.cpp', 'statuses.cpp')
inside = {'objects': gpucheck_lib.extract_all_objects(recursive: false), 'include_directories': public_include} + plain
programs += {'INJECTION_TEST': executable('injection-test', 'injection.cpp', cpp_args: '-DGPUCHECK_TESTING', dependencies: test_deps, kwargs: plain)}
only_threads = get_option('b_sanitize') == 'thread'
if not only_threads
  programs += {
    'CORE_TEST': executable('core-test', core_sources, dependencies: [base_test_deps, fmt_dep], kwargs: inside),
    'REAL_LOG': executable('real-log', '../platforms/real_log.cpp', dependencies: [system_deps, fmt_dep], kwargs: inside + {'include_directories': [public_include, private_include]}),
    'MEMORY_TEST': executable('memory-test', 'memory.cpp', dependencies: test_deps, kwargs: plain),
  }
endif
if has_expected and not only_threads
  newest = ['cpp_std=none'] + plain['override_options']
  programs += {'EXPECTED_TEST': executable('expected-test', 'expected.cpp', cpp_args: add_cxx23, override_options: newest, dependencies: test_deps)}
endif
if has_toolkit and has_cuda_expected
  with_cccl = [test_deps, toolkit_headers]
  programs += {'CUDA_EXPECTED_TEST': executable('cuda-expected-test', 'expected.cpp', cpp_args: '-DTEST_CUDA_EXPECTED', dependencies: with_cccl, kwargs: plain)}
endif
if has_locate
  programs += {
    'LOCATE_TEST': executable(
      'locate-test',
      'fence.cpp',
      only_threads ? [] : ['dumps.cpp', 'modules.cpp', 'fuzz_dump.cpp'],  # the last only so that it keeps compiling
      objects: locate_lib.extract_all_objects(recursive: false),
      link_with: [stand_in_driver, stand_in_module],
      dependencies: [test_deps, fmt_dep, elfutils],
      kwargs: plain,
    ),
  }
endif
if has_trace
  trace_inside = [trace_lib.extract_all_objects(recursive: false)]
  programs += {'TRACE_TEST': executable('trace-test', 'trace.cpp', objects: trace_inside, dependencies: [test_deps, fmt_dep, elfutils], kwargs: plain)}
endif
