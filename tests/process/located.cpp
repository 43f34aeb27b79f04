// Usage: located ENDING [DUMP]. Stands in for the driver by putting DUMP where the locator told it to write.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <gpucheck/gpucheck.hpp>
#include <string>

// It runs after the locator's handler in a static build, and before it otherwise.
__attribute__((destructor)) static void sayLastWords() {
  if (const char* words = std::getenv("LAST_WORDS")) std::puts(words);
}

int main(int argc, char** argv) try {
  const std::string ending = argc > 1 ? argv[1] : "";
  if (const char* pattern = std::getenv("CUDA_COREDUMP_FILE"); pattern != nullptr && argc > 2) {
    std::string path = pattern;
    path.replace(path.find("%p"), 2, std::to_string(getpid()));
    std::filesystem::copy_file(argv[2], path);
    std::printf("%o\n", static_cast<unsigned>(
                            std::filesystem::status(std::filesystem::path(path).parent_path()).permissions()));
  }
  if (Dl_info found{}; ending == "next-dlsym" && dladdr(dlsym(RTLD_NEXT, "dlsym"), &found) != 0)
    std::puts(found.dli_fname);
  if (Dl_info found{}; ending == "next-locator" && dladdr(dlsym(RTLD_NEXT, "gpucheckDetailLocatorAnchor"), &found) != 0)
    std::puts(found.dli_fname);
  if (ending == "abort") GPUCHECK_ABORT(gpucheck::CudaStatus::illegalAddress);
  if (ending == "warn") GPUCHECK_WARN(gpucheck::CudaStatus::illegalAddress);
  return ending == "exit-5" ? 5 : 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
