#include "nnue/value/network.h"

// The assembler takes the file in whole; as a C++ array it would take minutes to compile.
asm(".pushsection .rodata\n"
    ".global drop7_builtin_network_begin, drop7_builtin_network_end\n"
    "drop7_builtin_network_begin:\n"
    ".incbin \"" DROP7_BUILTIN_NETWORK
    "\"\n"
    "drop7_builtin_network_end:\n"
    ".popsection\n");
extern "C" const std::byte drop7_builtin_network_begin[];
extern "C" const std::byte drop7_builtin_network_end[];

namespace drop7 {

std::shared_ptr<const NetworkFile<ValueNetwork>> load_network(const std::filesystem::path& path) {
  if (!path.empty())
    return std::make_shared<NetworkFile<ValueNetwork>>(read_network<ValueNetwork>(path));
  static const auto builtin =
      std::make_shared<const NetworkFile<ValueNetwork>>(parse_network<ValueNetwork>(
          {drop7_builtin_network_begin, drop7_builtin_network_end}, "the built-in network"));
  return builtin;
}

}  // namespace drop7
