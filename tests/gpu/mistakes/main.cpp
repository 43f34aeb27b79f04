// Usage: mistakes NAME
#include <map>
#include <string>

#include "mistake.hpp"

static std::map<std::string, void (*)()>& mistakes() {
  static std::map<std::string, void (*)()> all;
  return all;
}

bool enlist(const char* name, void (*mistake)()) { return mistakes().emplace(name, mistake).second; }

int main(int argc, char** argv) try {  // NOLINT(bugprone-exception-escape)
  if (argc != 2) return 2;
  mistakes().at(argv[1])();
  return 0;
} catch (const gpucheck::Exception& exception) {
  gpucheck::printReport(exception.error());
  return 3;
}
