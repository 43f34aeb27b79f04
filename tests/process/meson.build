programs = {
  'SCENES': executable('scenes', 'scenes.cpp', dependencies: [gpucheck_dep, system_deps]),
  'FAKE_DRIVER': shared_module('fake-driver', 'fake_driver.c', override_options: ['b_sanitize=none']),
  'COMPAT_C': executable('compat-c', 'compat_names.c', link_language: 'cpp', dependencies: gpucheck_dep),
  'COMPAT_CPP': executable('compat-cpp', 'compat_names.cpp', dependencies: gpucheck_dep),
  'UNKNOWN_MPI': executable('unknown-mpi', 'unknown_mpi.c', export_dynamic: true, link_language: 'cpp', dependencies: gpucheck_dep),
}
if has_locate
  programs += {'LOCATE': locate_exe, 'LOCATED': executable('located', 'located.cpp', dependencies: [gpucheck_locate_dep, system_deps])}
endif
if has_fortran
  programs += {'FORTRAN_LIB': fortran_lib}
endif
if has_toolkit
  programs += {'NVCC': nvcc}
endif

link = [gpucheck_lib.full_path(), '-Wl,-rpath,' + fs.parent(gpucheck_lib.full_path())]
link += is_static ? ['-lfmt'] + system_libs : []
process_env = test_env + {'CXX': ' '.join(cpp.cmd_array()), 'LINK': ' '.join(link), 'SANITIZER': get_option('b_sanitize')}
foreach name, program : programs
  process_env += {name: program.full_path()}
endforeach

# The suite "compile" builds programs of its own, without this build's flags.
foreach name, suite : {'failure_path': 'process', 'compat': 'process', 'locator': 'process', 'compilers': 'compile', 'mpi': 'compile'}
  test(name, python, args: files('test_@0@.py'.format(name)), protocol: 'tap', env: process_env, suite: suite, timeout: 600)
endforeach
