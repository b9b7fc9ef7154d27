#include "base/files/mapped_file.h"

#include <sys/mman.h>

#include "base/files/file.h"

namespace drop7 {

MappedFile::MappedFile(const fs::path& path, Holding holding) : MappedFile() {
  InputFile file(path);
  if (file.size() == 0) return;
  void* start = holding == kShared
                    ? ::mmap(nullptr, file.size(), PROT_READ, MAP_SHARED, file.descriptor(), 0)
                    : ::mmap(nullptr, file.size(), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw_file_error("load", path);
  const std::span bytes(static_cast<std::byte*>(start), file.size());
  bytes_ = bytes;
  if (holding == kShared) return;
  ::madvise(start, bytes.size(), MADV_HUGEPAGE);  // only a hint
  file.read_exactly(bytes);
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) ::munmap(const_cast<std::byte*>(bytes_.data()), bytes_.size());
}

}  // namespace drop7
