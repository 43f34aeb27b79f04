project('consumer', ['c', 'cpp'], default_options: ['cpp_std=c++17'])

gpucheck = dependency('gpucheck')
executable('main', 'main.cpp', dependencies: gpucheck)
executable('unaware', 'unaware.c', dependencies: dependency('gpucheck-locate'))
