// Usage: diagnose LIBRARY STATUS TEXT [launch | handled | RUNTIME_VERSION], or diagnose info INFO ROUTINE.
// Warns as a check with that text would.
#include <cstdio>
#include <gpucheck/gpucheck.hpp>
#include <string>

using namespace gpucheck;

int main(int argc, char** argv) try {
  if (argc < 4) return 2;
  const int status = std::stoi(argv[2]);
  if (argv[1] == std::string("info")) return GPUCHECK_WARN(solverInfo(status, argv[3])) ? 1 : 0;
  const detail::Library library{std::stoi(argv[1])};
  const std::string mode = argc > 4 ? argv[4] : "0";
  const bool isLaunch = mode == "launch";
  const int version = isLaunch || mode == "handled" ? 0 : std::stoi(mode);
  const Error error = detail::diagnosedError(
      {&library, status, isLaunch ? detail::Origin::launch : detail::Origin::call, version}, {1, "a.cu", "f", argv[3]});
  if (mode == "handled") error.raise();
  printReport(error);
  return 0;
} catch (const std::exception&) {
  std::puts("caught");
  return 0;
}
