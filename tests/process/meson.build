with_core = {'dependencies': [gpucheck_dep, system_deps], 'link_language': 'cpp'} + plain
programs += {
  'SCENES': executable('scenes', 'scenes.cpp', kwargs: with_core),
  'ENDINGS': executable('endings', 'endings.cpp', kwargs: with_core),
  'DIAGNOSE': executable('diagnose', 'diagnose.cpp', kwargs: with_core),
  'COMPAT_C': executable('compat-c', 'compat_names.c', kwargs: with_core),
  'COMPAT_CPP': executable('compat-cpp', 'compat_names.cpp', kwargs: with_core),
  'OTHER_MPI': executable('other-mpi', 'other_mpi.cpp', export_dynamic: true, kwargs: with_core),
}
if has_locate
  with_locator = {'dependencies': [gpucheck_locate_dep, system_deps]} + plain
  programs += {
    'LOCATE': locate_exe,
    'LOCATED': executable('located', 'located.cpp', kwargs: with_locator),
    'WAITS_LINKED': executable('waits-linked', 'waits.cpp', link_with: stand_in_driver, kwargs: with_locator),
    'WAITS': executable('waits', 'waits.cpp', link_with: stand_in_driver, kwargs: with_core),
    'WAITS_PLUGIN': shared_module('waits-plugin', 'waits.cpp', link_with: stand_in_driver, kwargs: with_locator),
    'PLUGIN_HOST': executable('plugin-host', 'plugin_host.cpp', dependencies: system_deps, kwargs: plain),
  }
endif
if has_fortran
  programs += {'FORTRAN_LIB': fortran_lib}
endif
if has_toolkit
  programs += {'NVCC': nvcc}
endif
