#include "nnue/published/network.h"

#include "base/files/compression.h"
#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/text/document.h"

namespace drop7 {

bool is_published_network(const fs::path& path) {
  return begins_like_tensor_file(first_bytes(path, 8));
}

PublishedNetworkFile parse_published_network(std::string_view bytes, const std::string& name) {
  PublishedNetworkFile parsed{parse_tensor_file(bytes, name), nullptr, sha256_of(bytes_of(bytes))};
  parsed.network = reading(name, [&] {
    return parsed.file.kind == TensorFile::kSmall ? make_small_network(parsed.file)
                                                  : make_convolutional_network(parsed.file);
  });
  return parsed;
}

PublishedNetworkFile read_published_network(const fs::path& path) {
  return parse_published_network(open_decompressed(path)->read_rest(kLargestWholeFile),
                                 path.string());
}

}  // namespace drop7
