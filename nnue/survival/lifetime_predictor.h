#pragma once

// A survival network's lifetime output, rearranged for the many like boards of a search. It gives
// exactly what trace() gives. Safe to call from many threads.

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "nnue/large_array.h"
#include "nnue/survival/network.h"

namespace drop7 {

class LifetimePredictor {
 public:
  // The network must not change afterwards.
  explicit LifetimePredictor(std::shared_ptr<const SurvivalNetwork> network);

  // The moves left from each position, at index d - 1 for each next disc d whose bit d - 1 is in
  // `discs`. Fastest when similar boards are neighbours.
  void predict(std::span<const Position> positions, std::span<const std::uint8_t> discs,
               std::span<std::array<double, kDiscs>> moves) const;

  const SurvivalNetwork& network() const { return *network_; }

  // A board's accumulator is its start row, plus two pair rows for each cell (8 × column + level):
  // one for the cell and the one above it, and one for the cell and the one to its right. A pair's
  // code is 10 × the cell's content + its neighbour's. The row of code 0 is all zeros.
  static constexpr int kCodes = 100;
  static constexpr int pair_row(int cell, bool across, int code) {
    return (2 * cell + static_cast<int>(across)) * kCodes + code;
  }
  static constexpr int start_row(int moves_until_rise, int next_disc) {
    return pair_row(8 * kColumns, false, 0) + (moves_until_rise - 1) * kDiscs + next_disc - 1;
  }
  const std::int16_t* rows() const { return rows_.span().data(); }

 private:
  std::shared_ptr<const SurvivalNetwork> network_;
  LargeArray<std::int16_t> rows_;
};

}  // namespace drop7
