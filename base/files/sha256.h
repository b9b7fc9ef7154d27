#pragma once

#include <array>
#include <memory>
#include <string>

#include "base/files/path.h"
#include "base/files/stream.h"

struct evp_md_ctx_st;

namespace drop7 {

using Digest = std::array<std::byte, 32>;

// Digests what is written to it, and passes it on to `next` if there is one.
class Sha256 final : public ByteSink {
 public:
  explicit Sha256(ByteSink* next = nullptr);

  void write_bytes(Bytes bytes) override;
  // Of everything so far; more may be written afterwards.
  Digest digest() const;
  std::string hex() const;

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
  ByteSink* next_;
};

// Two lower-case digits a byte.
std::string to_hex(Bytes bytes);

// Each gives 64 hexadecimal digits.
std::string sha256_of(Bytes bytes);
std::string sha256_of(ByteSource& source);
std::string sha256_of_file(const fs::path& path);

}  // namespace drop7
