/* Usage: names LIBRARY STATUS... Prints the name of each, through the C API. */
#include <gpucheck/gpucheck.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  for (int i = 2; i < argc; ++i)
    puts(gpucheckName((GpucheckLibrary)strtol(argv[1], NULL, 10), (int)strtol(argv[i], NULL, 10)));
  return 0;
}
