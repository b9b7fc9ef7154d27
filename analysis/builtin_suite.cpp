#include "analysis/suite.h"
#include "base/files/compression.h"
#include "base/files/embedded.h"
#include "base/text/text.h"

namespace drop7 {

DROP7_EMBED(suite_file)

Suite builtin_suite() {
  const std::string name = "the built-in suite";
  return parse_suite(
      decompress(std::make_unique<MemorySource>(suite_file(), name))->read_rest(kLargestTextFile),
      name);
}

}  // namespace drop7
