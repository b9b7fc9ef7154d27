#include "stats/pcg64.h"

#include <array>

namespace drop7 {
namespace {

// A hash whose constant moves on with every use.
class RunningHash {
 public:
  RunningHash(std::uint32_t constant, std::uint32_t step) : constant_(constant), step_(step) {}

  std::uint32_t operator()(std::uint32_t value) {
    value ^= constant_;
    constant_ *= step_;
    value *= constant_;
    return value ^ value >> 16;
  }

 private:
  std::uint32_t constant_;
  std::uint32_t step_;
};

// As SeedSequence(seed).generate_state(4, uint64).
std::array<std::uint64_t, 4> expand(std::uint64_t seed) {
  RunningHash hash_in(0x43b0d7e5, 0x931e8875);
  std::array<std::uint32_t, 4> pool = {static_cast<std::uint32_t>(seed),
                                       static_cast<std::uint32_t>(seed >> 32), 0, 0};
  for (std::uint32_t& word : pool) word = hash_in(word);
  for (const std::uint32_t& source : pool) {
    for (std::uint32_t& target : pool) {
      if (&source == &target) continue;
      target = 0xca01f9dd * target - 0x4973f715 * hash_in(source);
      target ^= target >> 16;
    }
  }
  RunningHash hash_out(0x8b51f9dd, 0x58f38ded);
  std::array<std::uint64_t, 4> words{};
  for (int half = 0; half < 8; ++half) {
    words[half / 2] |= std::uint64_t{hash_out(pool[half % 4])} << (half % 2 * 32);
  }
  return words;
}

}  // namespace

Pcg64::Pcg64(std::uint64_t seed) {
  const std::array<std::uint64_t, 4> words = expand(seed);
  increment_ = wide(words[2], words[3]) << 1 | 1;
  step();
  state_ += wide(words[0], words[1]);
  step();
}

}  // namespace drop7
