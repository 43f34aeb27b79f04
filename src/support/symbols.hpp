// Finds functions of other libraries at run time, since gpucheck links none of them.
#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <string>

namespace gpucheck::detail {

/// Sets `function` to the symbol, or to null, and says which.
template <class Function>
bool bind(void* library, const char* name, Function*& function) noexcept {
  function = reinterpret_cast<Function*>(dlsym(library, name));
  return function != nullptr;
}

/// A library that the program has already loaded, or null. It then stays loaded, since its functions get cached.
inline void* loadedLibrary(const char* soname) noexcept { return dlopen(soname, RTLD_LAZY | RTLD_NOLOAD); }

/// Looks in the named libraries, which Python loads privately, then in the global scope.
template <class Function>
bool bindLoaded(std::initializer_list<const char*> sonames, const char* name, Function*& function) noexcept {
  for (const char* soname : sonames) {
    void* library = loadedLibrary(soname);
    if (library != nullptr && bind(library, name, function)) return true;
  }
  return bind(RTLD_DEFAULT, name, function);
}

/// The file that holds a function, with links resolved, or "".
template <class Function>
std::string pathOf(Function* function) {
  Dl_info info{};
  if (dladdr(reinterpret_cast<void*>(function), &info) == 0 || info.dli_fname == nullptr) return {};
  const std::unique_ptr<char, void (*)(void*)> resolved(realpath(info.dli_fname, nullptr), std::free);
  return resolved ? resolved.get() : info.dli_fname;
}

}  // namespace gpucheck::detail
