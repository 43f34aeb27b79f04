#include "trace/record/kernels.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "common/kernel_arguments.hpp"
#include "common/names.hpp"
#include "evidence/driver.hpp"
#include "trace/record/containers.hpp"
#include "trace/record/work.hpp"

GPUCHECK_DETAIL_BEGIN
namespace trace {
namespace {

std::atomic<std::uint64_t> handleEra{1};

struct KnownKernels {
  SpinLock lock;
  std::set<Kernel> all;
  std::map<Word, KernelHandle> byHandle;
  std::uint64_t era = 0;
};

/// The driver's handle behind a host function. A failure here would replace the runtime's last error.
bool resolveStub(const Invocation& launch, void*& handle, bool contextIsSound) {
  const auto functionOf = launch.entry->module->functionOf;
  return contextIsSound && functionOf != nullptr && functionOf(&handle, handle) == 0;
}

/// A launch takes a host stub, a CUfunction or a CUkernel. Querying the wrong kind adds an error to the driver's log.
Kernel askAbout(const Invocation& launch, void* handle, bool contextIsSound, KernelHandle& found) {
  const Driver* driver = loadedDriver();
  const Function& function = launch.entry->signature->function;
  const char* file = function.library != GPUCHECK_LIBRARY_DRIVER ? fileHolding(handle) : nullptr;
  found.isStub = file != nullptr;
  found.isOwn = function.id == fn::__cudaLaunchKernel || (found.isStub && file == fileHolding(launch.entry));
  found.isFunction = found.isStub || function.library == GPUCHECK_LIBRARY_DRIVER;
  if (driver == nullptr || (found.isStub && !resolveStub(launch, handle, contextIsSound))) return {};
  const char* symbol = nullptr;
  const auto askName = [&] {
    return succeeded((found.isFunction ? driver->funcGetName : driver->kernelGetName)(&symbol, handle));
  };
  bool wasRefused = !askName();
  if (wasRefused) found.isFunction = !found.isFunction;
  Kernel kernel;
  if (!wasRefused || askName()) {
    kernel.symbol = symbol;
    kernel.name = demangled(symbol);
    kernel.belongsToLibrary = isLibraryFrame(kernel.name, "");
    const bool knowsParameterCount = startOfParameters(kernel.name) != std::string::npos;
    const std::vector<std::string_view> types = parameterTypes(kernel.name);
    kernel.hasOnlyScalars =
        knowsParameterCount && std::all_of(types.begin(), types.end(), [](auto type) { return sizeOfType(type) != 0; });
    const std::size_t count = knowsParameterCount ? types.size() : 4096;
    const auto& parameterInfo = found.isFunction ? driver->funcGetParamInfo : driver->kernelGetParamInfo;
    std::size_t offset = 0;
    std::size_t size = 0;
    while (kernel.sizes.size() < count && succeeded(parameterInfo(handle, kernel.sizes.size(), &offset, &size))) {
      kernel.sizes.push_back(static_cast<std::uint32_t>(size));
      kernel.offsets.push_back(static_cast<std::uint32_t>(offset));
    }
    wasRefused = wasRefused || kernel.sizes.size() < count;
    // A dead context cannot give the sizes, as after a blocking launch that faulted. Take them from the types instead.
    for (std::size_t i = kernel.sizes.size(); i < types.size() && sizeOfType(types[i]) != 0; ++i)
      kernel.sizes.push_back(static_cast<std::uint32_t>(sizeOfType(types[i])));
  }
  if (wasRefused) forgetDriverLog();
  std::size_t room = argumentRoom;
  for (std::size_t i = 0; i < kernel.sizes.size() && i + 1 < kernel.keptSizes.size(); ++i)
    room -= kernel.keptSizes[i] = static_cast<std::uint16_t>(std::min<std::size_t>(kernel.sizes[i], room));
  return kernel;
}

/// Whether the driver still gives the handle that name, and each argument that would be read that size.
__attribute__((noinline)) bool stillHolds(const KernelHandle& found, const Invocation& launch, void* handle,
                                          bool contextIsSound) {
  const Kernel& kernel = *found.kernel;
  if (kernel.symbol.empty()) return true;  // nothing is read
  const Driver& driver = *loadedDriver();
  const char* symbol = nullptr;
  if (found.isStub && !resolveStub(launch, handle, contextIsSound)) return false;
  if (!succeeded((found.isFunction ? driver.funcGetName : driver.kernelGetName)(&symbol, handle)) ||
      kernel.symbol != symbol)
    return false;
  const auto& parameterInfo = found.isFunction ? driver.funcGetParamInfo : driver.kernelGetParamInfo;
  std::size_t offset = 0;
  std::size_t size = 0;
  for (std::size_t i = 0; !kernel.hasOnlyScalars && kernel.keptSizes[i] != 0; ++i)
    if (!succeeded(parameterInfo(handle, i, &offset, &size)) || size != kernel.sizes[i]) return false;
  return true;
}

KernelHandle lookUp(const Invocation& launch, Word handle, std::uint64_t era, bool contextIsSound) {
  const Unobtrusive unobtrusive;
  auto& kernels = singleton<KnownKernels>();
  KernelHandle found;
  {
    const SpinLock::Held held(kernels.lock);
    if (std::exchange(kernels.era, era) != era) kernels.byHandle.clear();
    if (const auto known = kernels.byHandle.find(handle); known != kernels.byHandle.end()) found = known->second;
  }
  if (found.kernel != nullptr) {
    if (found.isOwn || stillHolds(found, launch, pointerIn(handle), contextIsSound)) return found;
    forgetDriverLog();
  }
  Kernel kernel = askAbout(launch, pointerIn(handle), contextIsSound, found);
  kernel.firstLaunched = workClock.ofWork();
  const SpinLock::Held held(kernels.lock);
  // A program that compiles kernels for ever must not fill memory with their names or handles.
  constexpr std::size_t most = 65536;
  if (kernels.all.size() >= most) kernel = Kernel();
  if (kernels.byHandle.size() >= most) kernels.byHandle.clear();
  found.kernel = &*kernels.all.insert(std::move(kernel)).first;
  if (kernels.era == era && !found.kernel->symbol.empty()) kernels.byHandle[handle] = found;
  return found;
}

}  // namespace

const Kernel& KernelCache::kernelOf(const Invocation& launch, Word handle, bool contextIsSound, SpareStack& spare) {
  const std::uint64_t era = handleEra.load(std::memory_order_relaxed);
  Known& known = known_[hashOf(handle, bits)];
  if (rarely(known.handle != handle || known.era != era) ||
      (rarely(!known.found.isOwn) && !stillHolds(known.found, launch, pointerIn(handle), contextIsSound))) {
    known = {};
    spare.run([&] { known = {handle, era, lookUp(launch, handle, era, contextIsSound)}; });
    if (known.found.kernel == nullptr) return singleton<Kernel>();
  }
  return *known.found.kernel;
}

std::string kernelNameOf(const Invocation& launch) {
  const Driver* driver = loadedDriver();
  const char* symbol = nullptr;
  if (driver == nullptr || launch.words[0] == 0 ||
      !succeeded(driver->kernelGetName(&symbol, pointerIn(launch.words[0]))))
    return {};
  return std::string(bareName(demangled(symbol)));
}

void forgetKernelHandles() noexcept { ++handleEra; }

}  // namespace trace
GPUCHECK_DETAIL_END
