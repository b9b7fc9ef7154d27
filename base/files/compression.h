#pragma once

// zstd streams, in bounded memory. Each failure is a UserError.

#include <memory>
#include <vector>

#include "base/files/path.h"
#include "base/files/stream.h"

struct ZSTD_CCtx_s;

namespace drop7 {

bool is_zstd_file(const fs::path& path);

// The path, or PATH.zst if only that is there, as in an archive.
fs::path stored_path(const fs::path& path);

// A file's contents, decompressed if they are zstd, whatever the file is called. A frame's checksum
// is verified at its end, so finish with require_end().
std::unique_ptr<ByteSource> open_decompressed(const fs::path& path);
// The first `count` bytes of those contents, or all of fewer.
std::string first_bytes(const fs::path& path, std::size_t count);
std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> compressed);

// Compresses into `sink`, with a checksum. The stream is whole only after finish().
class ZstdSink final : public ByteSink {
 public:
  explicit ZstdSink(ByteSink& sink, int level = 3);

  void write_bytes(Bytes bytes) override { compress(bytes, false); }
  void finish() { compress({}, true); }

 private:
  void compress(Bytes bytes, bool last);

  ByteSink& sink_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
  std::vector<std::byte> buffer_;
};

}  // namespace drop7
