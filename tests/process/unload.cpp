// Built as a plugin with PLUGIN defined, and as the program that loads and unloads it.
#include <dlfcn.h>
#define GPUCHECK_ACTION_FOR_CUDA_RT_CALL warn
#include <gpucheck/compat.h>

#include <cstdio>

enum class Codec { fine, full };
template <>
struct gpucheck::StatusTraits<Codec> {
  static constexpr const char* library = "codec";
  static constexpr auto success = Codec::fine;
  static constexpr StatusInfo statuses[] = {{Codec::full, "CODEC_FULL", "does not fit", Condition::outOfMemory}};
};

#ifdef PLUGIN
extern "C" void work() try {
  GPUCHECK_WARN(Codec::full);
  CUFFT_CALL(1);
  GPUCHECK(gpucheck::CudaStatus::invalidValue);
} catch (const gpucheck::Exception& thrown) {
  gpucheck::printReport(thrown.error());
}
#else
int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::error_code own = gpucheck::errorCode(Codec::full);
  void* plugin = dlopen(argv[1], RTLD_NOW);
  reinterpret_cast<void (*)()>(dlsym(plugin, "work"))();
  dlclose(plugin);
  std::printf("%s; %s; %d\n", dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) == nullptr ? "unloaded" : "still loaded",
              own.message().c_str(), own == gpucheck::Condition::outOfMemory ? 1 : 0);
}
#endif
