#include "base/files/sha256.h"

#include <openssl/evp.h>

#include <boost/algorithm/hex.hpp>
#include <stdexcept>

#include "base/files/file.h"

namespace drop7 {
namespace {

void require_success(int status) {
  if (status != 1) throw std::runtime_error("OpenSSL failed to compute a SHA-256");
}

}  // namespace

Sha256::Sha256(ByteSink* next) : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free), next_(next) {
  if (!context_) throw std::bad_alloc();
  require_success(EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr));
}

void Sha256::write_bytes(Bytes bytes) {
  require_success(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()));
  if (next_ != nullptr) next_->write_bytes(bytes);
}

Digest Sha256::digest() const {
  const Sha256 copy;
  require_success(EVP_MD_CTX_copy_ex(copy.context_.get(), context_.get()));
  Digest digest{};
  require_success(EVP_DigestFinal_ex(copy.context_.get(),
                                     reinterpret_cast<unsigned char*>(digest.data()), nullptr));
  return digest;
}

std::string Sha256::hex() const { return to_hex(digest()); }

std::string to_hex(Bytes bytes) { return boost::algorithm::hex_lower(std::string(text_of(bytes))); }

std::string sha256_of(Bytes bytes) {
  Sha256 hash;
  hash.write_bytes(bytes);
  return hash.hex();
}

std::string sha256_of(ByteSource& source) {
  Sha256 hash;
  copy_stream(source, hash);
  return hash.hex();
}

std::string sha256_of_file(const fs::path& path) {
  InputFile file(path);
  return sha256_of(file);
}

}  // namespace drop7
