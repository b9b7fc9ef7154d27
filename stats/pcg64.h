#pragma once

#include <cstdint>

namespace drop7 {

// The random numbers of NumPy's default_rng(seed), so that a bootstrap can be repeated there.
class Pcg64 {
 public:
  explicit Pcg64(std::uint64_t seed);

  // As integers(0, count), for a count of at least 1.
  std::uint32_t below(std::uint32_t count) {
    std::uint64_t product = std::uint64_t{draw()} * count;
    if (static_cast<std::uint32_t>(product) < count) {
      const std::uint32_t rejected = -count % count;
      while (static_cast<std::uint32_t>(product) < rejected)
        product = std::uint64_t{draw()} * count;
    }
    return static_cast<std::uint32_t>(product >> 32);
  }

 private:
  using Wide = unsigned __int128;

  static constexpr Wide wide(std::uint64_t high, std::uint64_t low) {
    return Wide{high} << 64 | low;
  }

  void step() { state_ = state_ * wide(0x2360ed051fc65da4, 0x4385df649fccf645) + increment_; }

  // The low half of an output, then the high half.
  std::uint32_t draw() {
    has_high_half_ = !has_high_half_;
    if (!has_high_half_) return static_cast<std::uint32_t>(output_ >> 32);
    step();
    const auto folded = static_cast<std::uint64_t>(state_ >> 64 ^ state_);
    const auto rotation = static_cast<unsigned>(state_ >> 122);
    output_ = folded >> rotation | folded << (-rotation & 63);
    return static_cast<std::uint32_t>(output_);
  }

  Wide state_ = 0;
  Wide increment_ = 0;
  std::uint64_t output_ = 0;
  bool has_high_half_ = false;
};

}  // namespace drop7
