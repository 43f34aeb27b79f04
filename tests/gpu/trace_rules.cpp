// Draws arguments for every traced function of a family, calls the real library, and holds the rules against its
// answer.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <dlfcn.h>

#include <map>
#include <random>

#include "../capture.hpp"
#include "support/text.hpp"
#include "trace/rules.hpp"

using namespace gpucheck::detail;
using namespace gpucheck::detail::trace;

namespace {

using Choices = std::vector<std::int64_t>;
using Words = std::array<Word, mostParameters>;

std::int64_t wordFor(const void* pointer) { return reinterpret_cast<std::intptr_t>(pointer); }

template <class T>
T* filled(std::size_t count, T value) {
  const std::vector<T> host(count, value);
  T* data = nullptr;
  GPUCHECK(cudaMalloc(&data, count * sizeof(T)));
  GPUCHECK(cudaMemcpy(data, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
  return data;
}

template <std::size_t... Index>
int callWith(void* function, const Words& words, std::index_sequence<Index...> /*unused*/) {
  return reinterpret_cast<int (*)(decltype(Word{Index})...)>(function)(words[Index]...);
}

class Trial {
 public:
  /// Names and types of parameters, and the values to draw for them. The earlier a name is given, the more it counts.
  void let(std::string_view names, const Choices& choices) {
    while (!names.empty()) choices_.emplace(takeUntil(names, ' '), choices);
  }

  void run(std::string_view patterns, int draws) {
    letCommon();
    static const char* const names[] = {
#define FUNCTION(library, name, ...) #name,
#include "status/functions.def"
#undef FUNCTION
    };
    for (const char* name : names)
      if (const Signature* signature = matches(patterns, name) ? signatureOf(name) : nullptr) {
        for (int i = 0; i < draws; ++i) draw(*signature);
        REQUIRE_MESSAGE(cudaDeviceSynchronize() == cudaSuccess, std::string(name));
      }
    std::printf("%d accepted, %d refused, %d of those explained\n", accepted_, refused_, explained_);
    for (const auto& [rule, example] : wrong_) FAIL_CHECK(example);
    CHECK(accepted_ > draws / 10);
    CHECK(explained_ > refused_ / 3);
  }

 private:
  void letCommon() {
    let("alpha beta", {wordFor(scalar_.data())});
    let("m n k nrhs batchCount nx ny nz batch rows cols size nnz", {-1, 0, 1, 1, 2, 2, 3, 4, 4, 5, 8});
    let("lda ldb ldc ldu ldvt ld", {0, 1, 2, 3, 4, 5, 8, 8, 8, 8, 8, 12});
    let("incx incy", {-1, 0, 1, 1, 1, 2});
    let("strideA strideB strideC", {256});
    let("cublasOperation_t cusparseOperation_t cublasFillMode_t cublasSideMode_t cublasDiagType_t cusolverEigMode_t",
        {0, 1});
  }

  Word choose(const Parameter& parameter) {
    auto found = choices_.find(std::string(parameter.type) + ":" + std::string(parameter.name));
    for (const std::string_view key : {parameter.name, parameter.type})
      if (found == choices_.end()) found = choices_.find(key);
    // Mid-buffer, so that a negative stride stays inside.
    if (found == choices_.end() && parameter.kind == Kind::pointer) return static_cast<Word>(wordFor(zeros_ + 4096));
    REQUIRE_MESSAGE(found != choices_.end(), std::string(parameter.name));
    return static_cast<Word>(found->second[random_() % found->second.size()]);
  }

  void draw(const Signature& signature) {
    const std::string name(signature.function.name);
    void* function = dlsym(RTLD_DEFAULT, (name + "_v2").c_str());
    if (function == nullptr) function = dlsym(RTLD_DEFAULT, name.c_str());
    REQUIRE_MESSAGE(function != nullptr, name);
    Words words{};
    for (std::size_t i = 0; i < signature.parameters.size(); ++i) words[i] = choose(signature.parameters[i]);
    const int status = callWith(function, words, std::make_index_sequence<mostParameters>());
    cudaGetLastError();
    const Snapshot call = snapshotOf(signature, words.data(), status, 0, survey_);
    const std::vector<BrokenRule> broken = brokenRules(call, Rule::Explains::refusal);
    ++(status == 0 ? accepted_ : refused_);
    if (status != 0) {
      explained_ += broken.empty() ? 0 : 1;
      return;
    }
    for (const BrokenRule& rule : broken) {
      std::string& example = wrong_[name + std::string(rule.rule->isBroken)];
      example = name + " accepted, though " + std::string(rule.rule->isBroken) + ":";
      for (const Value& value : call.values) example += " " + value.name + "=" + value.text;
    }
  }

  std::mt19937 random_{20261225};  // NOLINT: the same calls every time
  std::map<std::string, Choices, std::less<>> choices_;
  std::array<float, 4> scalar_{1, 1, 0, 0};
  float* zeros_ = filled<float>(1U << 23U, 0);
  PointerSurvey survey_;
  std::map<std::string, std::string> wrong_;
  int accepted_ = 0;
  int refused_ = 0;
  int explained_ = 0;
};

std::array<std::int64_t, 4> output;

}  // namespace

TEST_CASE("copies") {
  std::vector<char> host(1U << 16U);
  char* device = filled<char>(1000, 0);
  char* pinned = nullptr;
  GPUCHECK(cudaMallocHost(&pinned, 1000));
  Trial trial;
  trial.let("dst src devPtr", {wordFor(device), wordFor(device + 600), wordFor(filled<char>(4096, 0)), wordFor(pinned),
                               wordFor(host.data())});
  trial.let("count", {0, 1, 400, 401, 1000, 1001, 1024, 4097});
  trial.let("width dpitch spitch", {0, 16, 100, 128, 128, 512});
  trial.let("height", {0, 1, 2, 4, 9});
  trial.let("kind", {1, 2, 3, 4});
  trial.let("value stream", {0});
  trial.run("cudaMemcpy cudaMemcpyAsync cudaMemcpy2D* cudaMemset cudaMemsetAsync", 1000);
}

TEST_CASE("cuBLAS") {
  Trial trial;
  trial.let("handle", {wordFor(gpucheck::resultOf<cublasHandle_t>(cublasCreate))});
  trial.let("Aarray Barray Carray", {wordFor(filled<float*>(8, filled<float>(4096, 0)))});
  trial.let("Atype Btype Ctype", {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_16F});
  trial.let("computeType", {CUBLAS_COMPUTE_32F});
  trial.let("algo", {CUBLAS_GEMM_DEFAULT});
  trial.run(
      "cublas?gemm* cublasGemm* cublas?gemv cublas?ger* cublas?geam cublas?dgmm cublas?sy?? cublas?he?? cublas?tr??",
      200);
}

TEST_CASE("cuSOLVER") {
  Trial trial;
  trial.let("handle", {wordFor(gpucheck::resultOf<cusolverDnHandle_t>(cusolverDnCreate))});
  trial.let("int*:lwork int*:Lwork", {wordFor(output.data())});
  trial.let("lwork Lwork", {1 << 20});
  trial.let("jobu jobvt", {'A', 'S', 'N'});
  trial.let("devIpiv", {wordFor(filled<int>(64, 1))});
  trial.let("info devInfo", {wordFor(filled<int>(1, 0))});
  trial.let("work Workspace", {wordFor(filled<float>(1U << 22U, 0))});
  trial.run("cusolverDnSge* cusolverDnSpo* cusolverDnSsy* cusolverDnSor* cusolverDnZgetr? cusolverDnZpotr?", 150);
}

TEST_CASE("cuFFT") {
  Trial trial;
  trial.let("plan", {wordFor(output.data())});
  trial.let("type", {CUFFT_C2C, CUFFT_R2C, CUFFT_Z2D});
  trial.run("cufftPlan?d", 40);
}

TEST_CASE("cuSPARSE") {
  int* offsets = filled<int>(16, 1);
  GPUCHECK(cudaMemset(offsets, 0, sizeof(int)));
  int* indices = filled<int>(64, 0);
  auto* values = filled<float>(4096, 0);
  Choices sparse;
  Choices dense;
  Choices vectors;
  for (const int rows : {2, 3}) {
    vectors.push_back(wordFor(gpucheck::resultOf<cusparseDnVecDescr_t>(
        [&](auto* out) { return cusparseCreateDnVec(out, rows, values, CUDA_R_32F); })));
    for (const int columns : {2, 3}) {
      dense.push_back(wordFor(gpucheck::resultOf<cusparseDnMatDescr_t>([&](auto* out) {
        return cusparseCreateDnMat(out, rows, columns, rows, values, CUDA_R_32F, CUSPARSE_ORDER_COL);
      })));
      sparse.push_back(wordFor(gpucheck::resultOf<cusparseSpMatDescr_t>([&](auto* out) {
        return cusparseCreateCsr(out, rows, columns, 1, offsets, indices, values, CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
      })));
    }
  }
  Trial trial;
  trial.let("handle", {wordFor(gpucheck::resultOf<cusparseHandle_t>(cusparseCreate))});
  trial.let("spMatDescr dnMatDescr dnVecDescr", {wordFor(output.data())});
  trial.let("matA", sparse);
  trial.let("matB matC", dense);
  trial.let("vecX vecY", vectors);
  trial.let("cusparseIndexType_t", {CUSPARSE_INDEX_32I});
  trial.let("order", {CUSPARSE_ORDER_COL, CUSPARSE_ORDER_ROW});
  trial.let("idxBase valueType computeType alg", {0});
  trial.run("cusparseSpMV cusparseSpMM cusparseCreate*Cs? cusparseCreate*Coo cusparseCreate*Dn???", 300);
}
