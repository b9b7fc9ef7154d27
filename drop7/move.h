#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>

#include "drop7/position.h"
#include "drop7/wave.h"

namespace drop7 {

// A cover that is being revealed. Covers never pass each other, so this identifies it.
struct Cover {
  int column;
  int covers_above;
};

// Gives each revealed cover its number, 1 to 7, in the order that the rules draw them.
template <class T>
concept RevealSource = requires(T source, Cover cover) {
  { source(cover) } -> std::convertible_to<int>;
};

struct MoveResult {
  int points = 0;
  int cleared = 0;
  int revealed = 0;
  int waves = 0;  // both cascades together
  bool over = false;
};

// Each wave pops a disc, and a move has 49 discs and one new row to pop.
constexpr int kMostWaves = kCells + kColumns;

// What a disc pays in each wave, floor(7 × wave^2.5), as the integer square root of 49 × wave^5.
inline constexpr auto kWavePoints = [] {
  std::array<int, kMostWaves + 1> points{};
  for (std::int64_t wave = 1; wave <= kMostWaves; ++wave) {
    const std::int64_t square = 49 * wave * wave * wave * wave * wave;
    std::int64_t root = 0;
    for (std::int64_t bit = 1 << 20; bit != 0; bit >>= 1) {
      if ((root + bit) * (root + bit) <= square) root += bit;
    }
    points[wave] = static_cast<int>(root);
  }
  return points;
}();

// Numbers the covers in `cells`, row by row from the top and left to right.
template <RevealSource Reveals>
constexpr void reveal_covers(Board& board, CellSet cells, Reveals& reveals) {
  while (cells != 0) {
    const CellSet cell = take_first_cell(cells);
    const int column = std::countr_zero(cell) / 8;
    board.planes[0] &= ~cell;
    board.planes[3] &= ~cell;
    const int covers_above = std::popcount(board.covers() & column_cells(column) & -cell);
    board.fill(cell, reveals(Cover{column, covers_above}));
  }
}

// Plays one wave and adds it to `result`. Returns false, changing nothing, if no disc pops.
template <RevealSource Reveals>
[[gnu::always_inline]] constexpr bool play_wave(Board& board, Reveals& reveals,
                                                MoveResult& result) {
  const Wave<CellSet> wave = next_wave(board.planes);
  if (wave.popped == 0) return false;
  board.planes[0] |= wave.hit & board.covers();
  reveal_covers(board, wave.revealed, reveals);
  for (CellSet gaps = wave.popped; gaps != 0;) {
    const Fall<CellSet> fall(gaps);
    for (CellSet& plane : board.planes) fall.carry(plane);
    fall.carry(gaps);
  }
  const int popped = std::popcount(wave.popped);
  result.cleared += popped;
  result.revealed += std::popcount(wave.revealed);
  result.points += popped * kWavePoints[++result.waves];
  return true;
}

// Drops the next disc in an open column of an unfinished game. Updates the board and the rise
// counter; the caller deals the following disc. `after_step` sees the board after the drop, each
// wave and the rise.
template <RevealSource Reveals, std::invocable<const Board&, const MoveResult&> Observer>
constexpr MoveResult play_move(Position& position, int column, Reveals&& reveals,
                               Observer&& after_step) {
  MoveResult result;
  Board board = position.board;
  board.fill(landing_cell(board, column), position.next_disc);
  --position.moves_until_rise;
  while (true) {
    do {
      after_step(board, result);
    } while (play_wave(board, reveals, result));
    if (board.occupied() == 0) result.points += kClearPoints;
    if (position.moves_until_rise != 0 || (board.occupied() & kTopCells) != 0) break;
    rise(board);
    result.points += kRisePoints;
    position.moves_until_rise = kMovesPerRise;
  }
  position.board = board;
  result.over = position.is_finished();
  return result;
}

template <RevealSource Reveals>
constexpr MoveResult play_move(Position& position, int column, Reveals&& reveals) {
  return play_move(position, column, reveals, [](const Board&, const MoveResult&) {});
}

}  // namespace drop7
