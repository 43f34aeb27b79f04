# The CUDA toolkit, for tests and examples only. nvcc runs as a generator, because meson 1.0's own CUDA support does not
# rebuild a .cu file when a header changes.
nvcc = find_program('nvcc', required: get_option('cuda'))
has_toolkit = nvcc.found()
cuda = {}

# Reports name files from the project's root.
short_paths = ['-fmacro-prefix-map=../=', '-fmacro-prefix-map=' + meson.project_source_root() + '/=']
add_cxx23 = ['-std=c++2b']
has_expected = cpp.has_header_symbol('version', '__cpp_lib_expected', args: add_cxx23)

if not has_toolkit
  subdir_done()
endif

nvcc_version = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]
toolkit_root = '/usr'
foreach line : run_command(nvcc, '--dryrun', '-E', '-x', 'cu', '/dev/null', check: true).stderr().split('\n')
  if line.startswith('#$ TOP=')
    toolkit_root = line.split('=')[1]
  endif
endforeach

toolkit_flags = []
toolkit_libdirs = []
foreach dir : ['include', 'include/cccl']
  if toolkit_root != '/usr' and fs.is_dir(toolkit_root / dir)
    toolkit_flags += '-isystem' + toolkit_root / dir
  endif
endforeach
foreach dir : ['lib64', 'lib']
  if toolkit_root != '/usr' and fs.is_dir(toolkit_root / dir)
    toolkit_libdirs += toolkit_root / dir
  endif
endforeach
toolkit_headers = declare_dependency(compile_args: toolkit_flags)

foreach name : ['cudart', 'cublas', 'cublasLt', 'cufft', 'cusparse', 'curand', 'cusolver', 'nvrtc', 'cudnn', 'nccl']
  library = cpp.find_library(name, dirs: toolkit_libdirs, required: name not in ['cudnn', 'nccl'])
  cuda += {name: library.found() ? declare_dependency(dependencies: [library, toolkit_headers]) : library}
endforeach
has_cuda_expected = cpp.has_header('cuda/std/expected', args: toolkit_flags)

# Linked by name alone: as a dependency, the stub's directory would end up in the programs' rpath.
stub_dir = ''
foreach dir : toolkit_libdirs + ['/usr/lib/x86_64-linux-gnu']
  if stub_dir == '' and fs.exists(dir / 'stubs/libcuda.so')
    stub_dir = dir / 'stubs'
  endif
endforeach
cuda += {'driver': declare_dependency(link_args: ['-L' + stub_dir, '-lcuda'], dependencies: toolkit_headers)}

has_gpu = run_command('sh', '-c', 'nvidia-smi -L', check: false).stdout().contains('GPU')
chosen_arch = get_option('gpu_arch') == '' and has_gpu ? 'native' : get_option('gpu_arch')
native_arch = chosen_arch == '' ? [] : ['-arch=' + chosen_arch]
nvcc_flags = ['-std=c++17', '-ccbin', cpp.cmd_array()[-1], '-Wno-deprecated-gpu-targets']
nvcc_flags += ['-I' + meson.project_source_root() / 'include', '-Xcompiler', '-fPIC,-Wall,-Wextra,-Wshadow,-Wconversion']
nvcc_flags += ['-Xcompiler', ','.join(short_paths)]
if get_option('werror')
  nvcc_flags += ['--Werror', 'all-warnings', '-Xcompiler', '-Werror']
endif
compile_cuda = generator(
  nvcc,
  output: '@BASENAME@.o',
  depfile: '@BASENAME@.d',
  arguments: nvcc_flags + ['@EXTRA_ARGS@', '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
)
