unchecked = {'override_options': ['b_sanitize=none', 'optimization=1', 'debug=false']}
stand_in_module = shared_library('stand-in-module', 'module.cpp', kwargs: unchecked)
foreach device : ['nvidia-uvm', 'nvidia-uvm-tools']
  configure_file(output: device, configuration: {})
endforeach
stand_in_driver = shared_library(
  'cuda',
  'driver.cpp',
  soversion: '1',
  cpp_args: '-DUVM_FILE="@0@"'.format(meson.current_build_dir() / 'nvidia-uvm'),
  link_args: '-Wl,-Bsymbolic',
  link_with: stand_in_module,
  build_rpath: meson.current_build_dir(),  # for a copy
  dependencies: system_deps,
  kwargs: unchecked,
)
programs += {'FAKE_DRIVER': stand_in_driver}

# The driver's other two libraries: the locator only looks for the first one's name.
stand_in_libraries = [
  shared_library('cudadebugger', 'dump_writer.c', soversion: '1', kwargs: unchecked),
  shared_library('nvidia-ml', 'nvml.c', soversion: '1', kwargs: unchecked),
]

stand_in_runtime = shared_library('stand-in-runtime', 'runtime.cpp', link_with: stand_in_driver, kwargs: unchecked)
