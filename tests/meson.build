doctest_dep = dependency('doctest', required: get_option('tests').disabled() ? get_option('tests') : false)
if not doctest_dep.found()
  # Debian 12's package has no pkg-config file.
  if not cpp.has_header('doctest/doctest.h', required: get_option('tests'))
    subdir_done()
  endif
  doctest_dep = declare_dependency()
endif

python = find_program('python3')
test_env = {'PYTHONPATH': meson.current_source_dir(), 'PYTHONDONTWRITEBYTECODE': '1'}
doctest_main = static_library('doctest-main', 'doctest_main.cpp', dependencies: doctest_dep, override_options: ['optimization=0'])
doctest_flags = []
if doctest_dep.type_name() == 'pkgconfig' and doctest_dep.get_variable('includedir') != '/usr/include'
  doctest_flags += ['-isystem', doctest_dep.get_variable('includedir')]
endif
base_test_deps = declare_dependency(
  link_with: doctest_main,
  include_directories: private_include,
  compile_args: short_paths + ['-DTESTS_DIR="@0@"'.format(meson.current_source_dir())],
  dependencies: [doctest_dep, system_deps],
)
test_deps = [base_test_deps, gpucheck_dep]

skipped = {}
subdir('unit')
subdir('process')

if has_toolkit
  optional_vendor_deps = []
  foreach name : ['cudnn', 'nccl']
    if cuda[name].found() and cpp.has_header(name + '.h', args: toolkit_flags)
      optional_vendor_deps += declare_dependency(dependencies: cuda[name], compile_args: '-DHAS_' + name.to_upper())
    endif
  endforeach
  subdir('toolkit')
  subdir('gpu')
else
  skipped += {'real libraries and GPU': 'needs the CUDA toolkit'}
endif

foreach name, reason : skipped
  test('@0@ (@1@)'.format(name, reason), find_program('sh'), args: ['-c', 'exit 77'], suite: 'unit')
endforeach
