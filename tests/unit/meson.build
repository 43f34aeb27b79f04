quick = {'suite': 'unit', 'timeout': 300}

# With the library's objects, since these also test what it does not export.
core = executable(
  'core-test',
  'checks.cpp',
  'driver_log.cpp',
  'forms.cpp',
  'other_macros.cpp',
  'rules.cpp',
  'statuses.cpp',
  objects: gpucheck_lib.extract_all_objects(recursive: false),
  include_directories: public_include,
  dependencies: [base_test_deps, fmt_dep],
)
test('core', core, kwargs: quick)
test('injection', executable('injection-test', 'injection.cpp', cpp_args: '-DGPUCHECK_TESTING', dependencies: test_deps), kwargs: quick)
# ThreadSanitizer has its own operator new.
if get_option('b_sanitize') != 'thread'
  test('memory', executable('memory-test', 'memory.cpp', dependencies: test_deps), kwargs: quick)
endif

if has_expected
  test('std expected', executable('expected-test', 'expected.cpp', cpp_args: add_cxx23, override_options: ['cpp_std=none'], dependencies: test_deps), kwargs: quick)
else
  skipped += {'std expected': 'the compiler has no <expected>'}
endif
if has_toolkit and has_cuda_expected
  test('CUDA expected', executable('cuda-expected-test', 'expected.cpp', cpp_args: '-DTEST_CUDA_EXPECTED', dependencies: [test_deps, toolkit_headers]), kwargs: quick)
else
  skipped += {'CUDA expected': 'needs the CUDA toolkit, 12.4 or later'}
endif
if has_locate
  test('dumps', executable('dumps-test', 'dumps.cpp', link_with: dump_reader, dependencies: [test_deps, elfutils]), kwargs: quick)
  # Only so that it keeps compiling.
  static_library('fuzz-dump', 'fuzz_dump.cpp', include_directories: private_include)
else
  skipped += {'dumps': 'needs elfutils'}
endif
