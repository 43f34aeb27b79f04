// A shared library that knows nothing of gpucheck, and writes its file from a static destructor.
#include <fstream>

namespace {
std::ofstream file("library");
}  // namespace

void writeInLibrary() { file << "kept"; }
