project('consumer', ['c', 'cpp'], default_options: ['cpp_std=c++17'])

gpucheck = dependency('gpucheck')
executable('main', 'main.cpp', dependencies: gpucheck)
executable('unaware', 'unaware.c', dependencies: dependency('gpucheck-locate'))

cudart = dependency('cuda', modules: ['cudart'])
executable('real', 'real.cpp', dependencies: [gpucheck, cudart])
executable('traced', 'real.cpp', dependencies: [dependency('gpucheck-trace'), cudart])
