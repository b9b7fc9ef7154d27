#pragma once

#include "drop7/strata.h"

namespace drop7 {

// A game that goes on from a public position, with every hidden number drawn afresh. A trial gets
// the same random numbers whatever is played. In each block of seven trials, every disc and reveal
// of the first few moves takes each number once.
class TrialGame {
 public:
  static constexpr std::uint32_t kBlock = kDiscs;

  TrialGame(const Position& start, std::uint32_t rollout_seed, std::uint32_t number)
      : position_(start), base_(mix(rollout_seed ^ 0x524f4c4c)), number_(number) {}

  const Position& position() const { return position_; }
  std::uint32_t number() const { return number_; }
  // Of this trial alone.
  std::uint32_t stream() const { return mix(base_ + number_ * kGoldenStep); }

  MoveResult play(int column) {
    constexpr std::uint32_t kStratifiedMoves = 3;
    const bool stratified = ++moves_ <= kStratifiedMoves;
    const std::uint32_t source =
        stratified ? mix(~base_ + number_ / kBlock * kGoldenStep) : stream();
    ChanceSample sample(mix(source + moves_ * kEventStep), number_ % kBlock, kBlock);
    const MoveResult result = play_move(position_, column, sample);
    position_.next_disc = static_cast<std::uint8_t>(sample.next_disc());
    return result;
  }

 private:
  Position position_;
  std::uint32_t base_;
  std::uint32_t number_;
  std::uint32_t moves_ = 0;
};

}  // namespace drop7
