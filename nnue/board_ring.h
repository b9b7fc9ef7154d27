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

// The last few boards whose rows were summed, so that the next can start from a similar one. The
// distance between two boards counts the cells that differ, and adds `ShapeWeight` for each cell
// that only one of them fills.
template <int Count, int ShapeWeight>
class BoardRing {
 public:
  static constexpr int kCount = Count;
  static constexpr int kNone = kCount;
  static_assert(kNone < 16);

  // The entry at the least distance, if that is no more than `most`. It is never next().
  [[gnu::always_inline]] int nearest(const Board& board, int most) const {
    const CellSet shape = board.occupied();
    int best = most * 16 + kNone;  // distance, then entry
    for (int i = 0; i < filled_; ++i) {
      const int distance = std::popcount(differing_cells(board, boards_[i])) +
                           ShapeWeight * std::popcount(shape ^ shapes_[i]);
      best = std::min(best, i == next_ ? best : distance * 16 + i);
    }
    return best % 16;
  }

  // The entry that the next board takes.
  int next() const { return next_; }
  const Board& operator[](int entry) const { return boards_[entry]; }

  void add(const Board& board) {
    replace(next_, board);
    filled_ = std::max(filled_, next_ + 1);
    next_ = (next_ + 1) % kCount;
  }
  void replace(int entry, const Board& board) {
    boards_[entry] = board;
    shapes_[entry] = board.occupied();
  }
  void clear() { filled_ = next_ = 0; }

 private:
  std::array<Board, kCount> boards_;
  std::array<CellSet, kCount> shapes_{};
  int filled_ = 0;
  int next_ = 0;
};

}  // namespace drop7
