#include "status/meanings.hpp"

#include "support/text.hpp"

GPUCHECK_DETAIL_BEGIN
namespace {

constexpr Meaning meanings[] = {
#include "status/meanings.def"
};

}  // namespace

const Meaning* meaningOf(std::string_view function, int status) noexcept {
  for (const Meaning& meaning : meanings)
    if (meaning.status == status && isAmong(function, meaning.functions)) return &meaning;
  return nullptr;
}

GPUCHECK_DETAIL_END
