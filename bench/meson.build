# scripts/bench builds and runs these.
benchmarks = [executable('allocations', 'allocations.cpp', dependencies: gpucheck_dep, build_by_default: false)]
if has_toolkit
  libraries = [cuda['cudart'], cuda['cublas'], cuda['cufft']]
  benchmarks += executable('failure', 'failure.cpp', dependencies: [gpucheck_dep, libraries], build_by_default: false)
  if cuda['cudnn'].found() and cpp.has_header('cudnn.h', args: toolkit_flags)
    benchmarks += executable('cudnn', 'cudnn.cpp', dependencies: [gpucheck_dep, cuda['cudnn']], build_by_default: false)
  endif
  if has_trace
    loops = static_library('trace-loops', compile_cuda.process('trace_loops.cu', extra_args: native_arch + ['-O2']), link_language: 'cpp', build_by_default: false)
    as_module = {'link_whole': loops, 'link_language': 'cpp', 'build_by_default': false}
    bare = ['cudaGetLastError', 'cudaPeekAtLastError', '__cudaPushCallConfiguration', '__cudaLaunchKernel', 'cudaMemcpyAsync', 'cublasSgemm_v2']
    benchmarks += [
      shared_module('bare-loops', 'bare_wrappers.cpp', cpp_args: '-fno-plt', link_args: '-Wl,--wrap=' + ',--wrap='.join(bare), dependencies: [gpucheck_dep, libraries], kwargs: as_module),
      shared_module('plain-loops', dependencies: [gpucheck_dep, libraries], kwargs: as_module),
      shared_module('traced-loops', dependencies: [gpucheck_trace_dep, libraries], kwargs: as_module),
      executable('trace', 'trace.cpp', dependencies: [gpucheck_dep, libraries, system_deps], build_by_default: false),
      executable('trace-calls', 'trace_calls.cpp', 'idle_runtime.cpp', dependencies: [gpucheck_trace_dep, toolkit_headers, system_deps], build_by_default: false),
    ]
  endif
  if has_locate
    benchmarks += locate_exe
    benchmarks += executable(
      'workloads',
      compile_cuda.process('workloads.cu', extra_args: native_arch + locate_cflags + ['-O2', '-lineinfo']),
      link_language: 'cpp',
      dependencies: [gpucheck_locate_dep, libraries],
      build_by_default: false,
    )
  endif
endif
alias_target('benchmarks', benchmarks)
