#include "base/files/compression.h"

#include <zstd.h>
#include <zstd_errors.h>

#include "base/files/file.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

bool starts_with_frame(InputFile& file) {
  // A file may open with a skippable frame, of any of sixteen kinds.
  for (char kind = 0x50; kind <= 0x5f; ++kind) {
    if (file.starts_with(kind + std::string("\x2a\x4d\x18"))) return true;
  }
  return file.starts_with("\x28\xb5\x2f\xfd");
}

// zstd refuses a window over 128 MiB, which bounds the memory that a file can ask for.
class ZstdSource final : public ByteSource {
 public:
  explicit ZstdSource(std::unique_ptr<ByteSource> compressed) : compressed_(std::move(compressed)) {
    if (!context_) throw std::bad_alloc();
  }

  std::string name() const override { return compressed_->name(); }

  std::size_t read_some(std::span<std::byte> buffer) override {
    ZSTD_outBuffer output{buffer.data(), buffer.size(), 0};
    while (output.pos < output.size) {
      if (input_.pos == input_.size) input_ = {buffer_.data(), compressed_->read_some(buffer_), 0};
      const bool exhausted = input_.size == 0;
      if (exhausted && between_frames_) break;
      const std::size_t before = output.pos;
      const std::size_t status = ZSTD_decompressStream(context_.get(), &output, &input_);
      if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) {
        throw UserError(
            name() +
            " was compressed with a window over 128 MiB: unpack it first, with zstd -d --long=31");
      }
      if (ZSTD_isError(status) != 0) {
        throw UserError("cannot decompress " + name() + ": " + ZSTD_getErrorName(status));
      }
      between_frames_ = status == 0;
      if (exhausted && !between_frames_ && output.pos == before) {
        throw UserError(name() + " is cut short");
      }
    }
    return output.pos;
  }

 private:
  std::unique_ptr<ByteSource> compressed_;
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(),
                                                                   ZSTD_freeDCtx};
  std::vector<std::byte> buffer_ = std::vector<std::byte>(ZSTD_DStreamInSize());
  ZSTD_inBuffer input_{};
  bool between_frames_ = false;
};

std::size_t checked(std::size_t status) {
  if (ZSTD_isError(status) != 0) {
    throw UserError(std::string("cannot compress: ") + ZSTD_getErrorName(status));
  }
  return status;
}

}  // namespace

bool is_zstd_file(const fs::path& path) {
  InputFile file(path);
  return starts_with_frame(file);
}

fs::path stored_path(const fs::path& path) {
  const fs::path compressed = path.string() + ".zst";
  return !is_there(path) && is_there(compressed) ? compressed : path;
}

std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> compressed) {
  return std::make_unique<ZstdSource>(std::move(compressed));
}

std::unique_ptr<ByteSource> open_decompressed(const fs::path& path) {
  auto file = std::make_unique<InputFile>(path);
  if (starts_with_frame(*file)) return decompress(std::move(file));
  return file;
}

std::string first_bytes(const fs::path& path, std::size_t count) {
  std::string start(count, '\0');
  start.resize(open_decompressed(path)->read_some(std::as_writable_bytes(std::span(start))));
  return start;
}

ZstdSink::ZstdSink(ByteSink& sink, int level)
    : sink_(sink), context_(ZSTD_createCCtx(), ZSTD_freeCCtx), buffer_(ZSTD_CStreamOutSize()) {
  if (!context_) throw std::bad_alloc();
  checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, level));
  checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1));
}

void ZstdSink::compress(Bytes bytes, bool last) {
  ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
  std::size_t unflushed = 0;
  do {
    ZSTD_outBuffer output{buffer_.data(), buffer_.size(), 0};
    unflushed = checked(
        ZSTD_compressStream2(context_.get(), &output, &input, last ? ZSTD_e_end : ZSTD_e_continue));
    sink_.write_bytes({buffer_.data(), output.pos});
  } while (last ? unflushed != 0 : input.pos < input.size);
}

}  // namespace drop7
