#pragma once

#include <cstdint>

#include "drop7/random.h"

namespace drop7 {

// A game whose discs and reveals come from a seed. A policy gets position(), never the game.
class SeededGame {
 public:
  constexpr explicit SeededGame(std::uint32_t seed) : seed_(seed) { deal(); }
  // From that position, with the discs and reveals that the seed's first moves would get.
  constexpr SeededGame(std::uint32_t seed, const Position& start) : position_(start), seed_(seed) {}

  constexpr const Position& position() const { return position_; }
  constexpr int moves() const { return static_cast<int>(moves_); }

  // The reveals that the coming move will draw.
  constexpr Mulberry32 reveals() const {
    return Mulberry32(mix(seed_ ^ ((moves_ + 1) * kEventStep) ^ kRevealDomain));
  }

  // Plays an open column and deals the next disc. `after_step` is play_move's optional observer.
  template <class... Observer>
  constexpr MoveResult play(int column, Observer&&... after_step) {
    const MoveResult result = play_move(position_, column, reveals(), after_step...);
    ++moves_;
    deal();
    return result;
  }

 private:
  constexpr void deal() {
    constexpr std::uint32_t kDealDomain = 0x4e455854;
    position_.next_disc = static_cast<std::uint8_t>(
        disc_from(mix(seed_ ^ ((moves_ + 1) * kGoldenStep) ^ kDealDomain)));
  }

  Position position_ = opening_position();
  std::uint32_t seed_;
  std::uint32_t moves_ = 0;
};

}  // namespace drop7
