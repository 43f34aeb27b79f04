#include "status/functions.hpp"

#include "../capture.hpp"
#include "model/call.hpp"
#include "render/names.hpp"
#include "status/meanings.hpp"
#include "support/text.hpp"

using namespace gpucheck;
using namespace gpucheck::detail;

TEST_CASE("the callee is found past assignments, parentheses, scopes and forms") {
  for (const char* text :
       {"cudaMalloc(&p, 1)", "::cudaMalloc(&p, 1)", "(cudaMalloc(&p, 1))", "s = cudaMalloc(&p, 1)",
        "(a->b[i == 2] = c = ::cudaMalloc (&p, f(\")\", ')')))", "cudaMalloc<std::pair<int, int>>(&p, 1'000)",
        "gpucheck::tolerate(cudaMalloc(&p, 1), cudaErrorMemoryAllocation)", "cudaMalloc, &p, 1",
        "tolerate(GPUCHECK_ARGS(cudaMalloc, &p, 1), x)", "cudaMalloc(&p, 0xff'ff)"})
    CHECK_MESSAGE(calleeIn(text) == "cudaMalloc", std::string(text));
}

TEST_CASE("a text that is not one plain call has no callee of the vendor's") {
  for (const char* text : {"", "cudaMalloc", "cudaStatus", "pool.cudaMalloc(&p)", "my::cudaMalloc(&p)", "(", "=",
                           "a =", "wrap(cudaMalloc(&p, 1))", "ok ? cudaMalloc(&p, 1) : cudaMallocHost(&p, 1)",
                           "cudaMalloc(&p, 1) ? a : b", "s == cudaMalloc(&p, 1)", "cudaMalloc(&p, 1), cudaFree(p)",
                           "cudaMallocPinned(&p, 1)", "cudaMalloc(\"", "cudaMalloc<", "cublasCreate(&h)"})
    CHECK_MESSAGE(!calleeOf(text, GPUCHECK_LIBRARY_CUDA), std::string(text));
}

TEST_CASE("every function in the table is found, by its name and by its symbols") {
  static const char* const names[] = {
#define FUNCTION(library, name, ...) #name,
#include "status/functions.def"
#undef FUNCTION
  };
  for (const char* name : names) CHECK(functionNamed(name).name == name);
  CHECK(functionNamed("cuMemcpyDtoH_v2_ptds").does(trait::waits));
  CHECK(functionNamed("cublasSgemm_v2_64").name == "cublasSgemm_64");
  CHECK_FALSE(functionNamed("cudaMemcpyAsync").does(trait::waits));
  CHECK_FALSE(functionNamed("cudaGraphAddMemcpyNode").does(trait::waits));
  CHECK_FALSE(functionNamed(std::string(500, 'x')));
}

TEST_CASE("every particular meaning is of functions in the table") {
  const Meaning meanings[] = {
#include "status/meanings.def"
  };
  for (const Meaning& meaning : meanings) {
    for (std::string_view names = meaning.functions; !names.empty();) {
      const std::string_view name = takeUntil(names, ' ');
      CHECK_MESSAGE(functionNamed(name), std::string(name));
    }
  }
}

TEST_CASE("a long name is shortened, and a short one is left whole") {
  CHECK(shortened("void put<float>(float*, long)") == "void put<float>(float*, long)");
  CHECK(
      shortened("void cub::_V_300001_SM_900::detail::for_each::static_kernel<cub::Policy<int, long>, thrust::op<(x)1, "
                "int>>(long, thrust::op<thrust::device_ptr<int>, thrust::device_ptr<int>>)") ==
      "cub::detail::for_each::static_kernel<...>(...)");
  CHECK(isLibraryFrame({"int thrust::get<0>(int)", "", 0}));
  CHECK_FALSE(isLibraryFrame({"void step<thrust::plus<int> >(int)", "/work/cuda/step.cu", 1}));
}
