#pragma once

#include "base/files/stream.h"

namespace drop7 {

// Defines `Bytes name()`, the file at `path`. The assembler takes it in whole; as a C++ array it
// would take minutes to compile.
#define DROP7_EMBED_FILE(name, path)                                                           \
  asm(".pushsection .rodata\n.global drop7_" #name "_begin, drop7_" #name "_end\ndrop7_" #name \
      "_begin:\n.incbin \"" path "\"\ndrop7_" #name "_end:\n.popsection\n");                   \
  extern "C" const std::byte drop7_##name##_begin[];                                           \
  extern "C" const std::byte drop7_##name##_end[];                                             \
  static Bytes name() { return {drop7_##name##_begin, drop7_##name##_end}; }

// The file that drop7_embed_file names for this source.
#define DROP7_EMBED(name) DROP7_EMBED_FILE(name, DROP7_EMBEDDED)

}  // namespace drop7
