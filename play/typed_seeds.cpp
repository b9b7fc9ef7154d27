#include "play/typed_seeds.h"

#include <fmt/format.h>

#include "base/runtime/progress.h"
#include "base/text/text.h"

namespace drop7 {

std::uint32_t typed_seed(const std::string& text) {
  const std::uint32_t seed = parse_seed(text);
  const std::string_view digits = trim(text);
  if (digits.size() == 8 && digits.find_first_not_of("0123456789") == std::string_view::npos) {
    note(fmt::format("The seed {0} is read as decimal, which is {1}. For hexadecimal, write 0x{0}.",
                     digits, seed_text(seed)));
  }
  return seed;
}

SeedRange typed_seed_range(const std::string& text) {
  const SeedRange seeds = parse_seed_range(text);
  typed_seed(text.substr(0, text.find(':')));
  return seeds;
}

}  // namespace drop7
