every_library = [optional_vendor_deps]
foreach name : ['cudart', 'cublas', 'cufft', 'cusparse', 'curand', 'cusolver', 'nvrtc']
  every_library += cuda[name]
endforeach

env = process_env + {
  'NAMES': executable('names', 'names.c', link_language: 'cpp', dependencies: gpucheck_dep).full_path(),
  'REAL_CALLS': executable('real-calls', 'real_calls.cpp', cpp_args: short_paths, dependencies: [gpucheck_dep, every_library]).full_path(),
  'CUFFT_ONLY': executable('cufft-only', 'cufft_only.cpp', dependencies: [gpucheck_dep, cuda['cufft']]).full_path(),
  'TOOLKIT_FLAGS': ' '.join(toolkit_flags),
  'TOOLKIT_MAJOR': nvcc_version.split('.')[0],
  'STUB_DIR': stub_dir,
}
if is_variable('demo')
  env += {'DEMO': demo.full_path()}
endif
foreach name : ['tables', 'libraries', 'docs']
  test(name, python, args: files('test_@0@.py'.format(name)), protocol: 'tap', env: env, suite: 'toolkit', timeout: 300)
endforeach
