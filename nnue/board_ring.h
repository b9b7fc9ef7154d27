#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "drop7/board.h"

namespace drop7 {

constexpr CellSet differing_cells(const Board& a, const Board& b) {
  CellSet cells = 0;
  for (int k = 0; k < 4; ++k) cells |= a.planes[k] ^ b.planes[k];
  return cells;
}

// The last few boards whose rows were summed, so that the next can start from a similar one.
class BoardRing {
 public:
  static constexpr int kCount = 8;
  static constexpr int kNone = kCount;

  // The entry that differs in the fewest cells, if in no more than `most`. It is never next().
  [[gnu::always_inline]] int nearest(const Board& board, int most) const {
    int best = most * 16 + kNone;  // distance, then entry
    for (int i = 0; i < filled_; ++i) {
      const int distance = i == next_ ? 64 : std::popcount(differing_cells(board, boards_[i]));
      best = std::min(best, distance * 16 + i);
    }
    return best % 16;
  }

  // The entry that the next board takes.
  int next() const { return next_; }
  const Board& operator[](int entry) const { return boards_[entry]; }

  void add(const Board& board) {
    boards_[next_] = board;
    filled_ = std::max(filled_, next_ + 1);
    next_ = (next_ + 1) % kCount;
  }
  void replace(int entry, const Board& board) { boards_[entry] = board; }
  void clear() { filled_ = next_ = 0; }

 private:
  std::array<Board, kCount> boards_;
  int filled_ = 0;
  int next_ = 0;
};

}  // namespace drop7
