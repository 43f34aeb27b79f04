// Built with hidden visibility: as a shared library with PLUGIN defined, and as the program that calls it.
#include <gpucheck/gpucheck.hpp>

enum class CodecStatus { fine, broken };
template <>
struct gpucheck::StatusTraits<CodecStatus> {
  static constexpr const char* library = "codec";
  static constexpr auto success = CodecStatus::fine;
  static constexpr StatusInfo statuses[] = {{CodecStatus::broken, "CODEC_BROKEN", "the stream is broken"}};
};

__attribute__((visibility("default"))) void failInPlugin(bool inCodec);

#ifdef PLUGIN
void failInPlugin(bool inCodec) {
  inCodec ? GPUCHECK(CodecStatus::broken) : GPUCHECK(gpucheck::CublasStatus::allocFailed);
}
#else
int main() {
  int right = 0;
  for (const bool inCodec : {false, true}) {
    try {
      failInPlugin(inCodec);
    } catch (const gpucheck::OutOfMemory& thrown) {
      const std::error_code code = thrown.code();
      right += code == gpucheck::CublasStatus::allocFailed && code == gpucheck::Condition::outOfMemory ? 1 : 0;
    } catch (const gpucheck::Exception& thrown) {
      right += thrown.code() == gpucheck::errorCode(CodecStatus::broken) ? 1 : 0;
    }
  }
  return right == 2 ? 0 : 1;
}
#endif
