#include "base/files/embedded.h"
#include "nnue/value/network.h"

namespace drop7 {

DROP7_EMBED(builtin_network)

NetworkFile<ValueNetwork> read_builtin_network() {
  return parse_network<ValueNetwork>(builtin_network(), "the built-in network");
}

std::shared_ptr<const NetworkFile<ValueNetwork>> load_network(const fs::path& path) {
  using File = NetworkFile<ValueNetwork>;
  if (!path.empty()) return std::make_shared<File>(read_network<ValueNetwork>(path));
  static const auto builtin = std::make_shared<const File>(read_builtin_network());
  return builtin;
}

}  // namespace drop7
