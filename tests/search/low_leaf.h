// A leaf and positions that are simple enough to search exactly.
#pragma once

#include <algorithm>

#include "drop7/move.h"
#include "search/leaf.h"
#include "tests/support/golden.h"

namespace drop7 {

// Likes low boards, and is the same for a mirror image.
class LowLeaf : public Leaf {
 public:
  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    std::ranges::transform(positions, values.begin(), [](const Position& position) {
      double value = 400'000;
      for (int c = 0; c < kColumns; ++c)
        value -= 900 * position.board.height(c) * position.board.height(c);
      return value;
    });
  }
  bool reads_next_disc() const override { return false; }
  bool estimates_points_to_come() const override { return true; }
};

// Expectimax over every disc, for a board without covers and too far from a rise to get any.
inline double exact_action(Position position, int column, int depth) {
  const int points = play_move(position, column, [](Cover) { return 0; }).points;
  if (depth == 1) return points + LowLeaf().value_of(position);
  double sum = 0;
  for (position.next_disc = 1; position.next_disc <= kDiscs; ++position.next_disc) {
    double best = 0;
    for (int c = 0; c < kColumns; ++c) best = std::max(best, exact_action(position, c, depth - 1));
    sum += best;
  }
  return points + sum / kDiscs;
}

inline Position without_covers() {
  return parse_position(std::string(35, '0') + "00600007065400", "3", "5");
}

inline Position midgame() {
  auto rows = testing::golden_rows("positions.csv");
  return parse_position(rows[100]["board"], rows[100]["next"], rows[100]["rise"]);
}

}  // namespace drop7
