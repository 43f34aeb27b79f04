// The loader's list of modules, beside a fork.
#include "platform/posix/modules.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "../capture.hpp"

using namespace gpucheck::detail;

TEST_CASE("a child can use the loader although another thread was reading the list of modules") {
  std::atomic<bool> isReading{false};
  std::thread reader([&] {
    forEachModule([&](const dl_phdr_info& /*module*/) { return isReading = true, sleepFor(100 * millisecond), true; });
  });
  while (!isReading) sleepFor(100);
  const pid_t child = fork();
  if (child == 0) alarm(10), _exit(isModuleLoaded("libc.so") ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  reader.join();
  CHECK(status == 0);
  CHECK(isModuleLoaded("libc.so"));
}
