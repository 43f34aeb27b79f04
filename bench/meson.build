# scripts/bench builds and runs these.
benchmarks = [executable('allocations', 'allocations.cpp', dependencies: gpucheck_dep, build_by_default: false)]
if has_toolkit
  libraries = [cuda['cudart'], cuda['cublas'], cuda['cufft']]
  benchmarks += executable('failure', 'failure.cpp', dependencies: [gpucheck_dep, libraries], build_by_default: false)
  if cuda['cudnn'].found() and cpp.has_header('cudnn.h', args: toolkit_flags)
    benchmarks += executable('cudnn', 'cudnn.cpp', dependencies: [gpucheck_dep, cuda['cudnn']], build_by_default: false)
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
