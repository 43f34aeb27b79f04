// Usage: plugin-host STEP... "init" starts the driver as a framework would, a path loads a plugin, "unload" unloads the
// last one, and any other word goes to the last one's `play`.
#include <dlfcn.h>

#include <cstdio>
#include <string_view>

int main(int argc, char** argv) {
  void* plugin = nullptr;
  const char* path = "";
  for (int i = 1; i < argc; ++i) {
    const std::string_view step = argv[i];
    if (step == "init") {
      reinterpret_cast<int (*)(unsigned)>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuInit"))(0);
    } else if (step[0] == '/') {
      plugin = dlopen(path = argv[i], RTLD_LAZY | RTLD_LOCAL);
      if (plugin == nullptr) return std::puts(dlerror()), 2;
    } else if (step == "unload") {
      dlclose(plugin);
      std::puts(dlopen(path, RTLD_LAZY | RTLD_NOLOAD) == nullptr ? "unloaded" : "still loaded");
    } else {
      reinterpret_cast<int (*)(const char*)>(dlsym(plugin, "play"))(argv[i]);
    }
  }
}
