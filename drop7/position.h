#pragma once

#include <cstdint>
#include <string_view>

#include "drop7/board.h"

namespace drop7 {

constexpr int kMovesPerRise = 5;
constexpr int kRisePoints = 17'000;
constexpr int kClearPoints = 70'000;
constexpr int kDefaultMoveCap = 2'000;

// The public position: all that a policy or a leaf may see. It holds no seed, score, move number or
// hidden value, and nothing that leads to one.
struct Position {
  Board board;
  std::uint8_t next_disc = 1;                     // 1 to 7
  std::uint8_t moves_until_rise = kMovesPerRise;  // 1 to 5; 0 once a rise has ended the game

  constexpr bool is_finished() const { return moves_until_rise == 0 || board.is_full(); }

  friend constexpr bool operator==(const Position&, const Position&) = default;
};
static_assert(sizeof(Position) == 40);

constexpr Position opening_position() {
  Position position;
  position.board.fill(kFloorCells, kSolid);
  return position;
}

constexpr Position mirrored(Position position) {
  position.board = mirrored(position.board);
  return position;
}

// The board, the next disc and the moves until the rise, with spaces between.
std::string to_text(const Position& position);

// Throws UserError unless the board is possible, the disc is 1 to 7 and the counter is 1 to 5.
Position parse_position(std::string_view board, std::string_view next_disc,
                        std::string_view moves_until_rise);

}  // namespace drop7
