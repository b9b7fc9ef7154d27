#pragma once

#include "base/files/path.h"
#include "base/files/stream.h"

namespace drop7 {

// A whole file in memory, page-aligned. One that is compressed is unpacked, and so copied.
// Throws UserError.
class MappedFile {
 public:
  enum Holding : std::uint8_t {
    kShared,  // with the file itself: immediate, but a write to the file shows, or is a bus error
    kCopied,  // nothing that happens to the file later can change it
  };

  explicit MappedFile(const fs::path& path, Holding holding = kShared);
  MappedFile(MappedFile&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  MappedFile& operator=(MappedFile&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~MappedFile();

  Bytes bytes() const { return bytes_; }

 private:
  MappedFile() = default;  // so that the destructor runs if reading fails

  Bytes bytes_;
};

}  // namespace drop7
