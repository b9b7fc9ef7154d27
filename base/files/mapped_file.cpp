#include "base/files/mapped_file.h"

#include <sys/mman.h>

#include "base/files/compression.h"
#include "base/files/file.h"

namespace drop7 {

MappedFile::MappedFile(const fs::path& path, Holding holding) : MappedFile() {
  const InputFile file(path);
  std::uint64_t size = file.size();
  if (size != 0 && is_zstd_file(path)) {
    // It is unpacked twice, the first time for its size, so that it is in memory only once.
    struct Nowhere final : ByteSink {
      void write_bytes(Bytes /*bytes*/) override {}
    } nowhere;
    size = copy_stream(*open_decompressed(path), nowhere);
    holding = kCopied;
  }
  if (size == 0) return;
  void* start =
      holding == kShared
          ? ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.descriptor(), 0)
          : ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw_file_error("load", path);
  const std::span bytes(static_cast<std::byte*>(start), size);
  bytes_ = bytes;
  if (holding == kShared) return;
  ::madvise(start, bytes.size(), MADV_HUGEPAGE);  // only a hint
  open_decompressed(path)->read_exactly(bytes);
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) ::munmap(const_cast<std::byte*>(bytes_.data()), bytes_.size());
}

}  // namespace drop7
