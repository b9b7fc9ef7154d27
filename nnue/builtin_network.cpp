#include "nnue/network_file.h"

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

std::shared_ptr<const NetworkFile> load_network(const std::filesystem::path& path) {
  if (!path.empty()) return std::make_shared<NetworkFile>(read_network(path));
  static const auto builtin = std::make_shared<const NetworkFile>(parse_network(
      {drop7_builtin_network_begin, drop7_builtin_network_end}, "the built-in network"));
  return builtin;
}

}  // namespace drop7
