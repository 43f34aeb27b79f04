/* Usage: mpi-plugin-host PLUGIN ARGUMENT. Runs a plugin's main, with it and its MPI loaded privately, as Python does.
 */
#include <dlfcn.h>

int main(int argc, char** argv) {
  int (*start)(int, char**) = 0;
  *(void**)&start = dlsym(dlopen(argv[1], RTLD_NOW | RTLD_LOCAL), "start");
  return start(argc - 1, argv + 1);
}
