#include "train/labels/label.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "drop7/cells.h"
#include "drop7/error.h"
#include "drop7/random.h"
#include "drop7/seeds.h"

namespace drop7 {
namespace {

// A code stands for this many points times its square, so that small luck is kept finely.
constexpr double kLuckStep = 16;
constexpr float kMostValue = 1e9;

}  // namespace

std::optional<Position> Label::position() const {
  const auto half = [&](int index) { return halves[index / 2] >> (index % 2 * 4) & 15; };
  Position position{
      .board = {}, .next_disc = 1, .moves_until_rise = static_cast<std::uint8_t>(half(kCells))};
  std::array<CellSet, 4>& planes = position.board.planes;
  for (int row = 0; row < kRows; ++row) {
    std::uint64_t contents = 0;  // a byte for each column
    for (int column = 0; column < kColumns; ++column)
      contents |= static_cast<std::uint64_t>(half(kColumns * row + column)) << (8 * column);
    for (int k = 0; k < 4; ++k) planes[k] |= (contents >> k & kFloorCells) << (kRows - 1 - row);
  }
  const CellSet occupied = position.board.occupied();
  const bool can_be = (planes[3] & (planes[1] | planes[2])) == 0 &&
                      ((occupied + kFloorCells) & occupied) == 0 &&
                      position.moves_until_rise >= 1 &&
                      position.moves_until_rise <= kMovesPerRise && std::abs(value) <= kMostValue;
  return can_be ? std::optional(position) : std::nullopt;
}

float Label::luck(int disc) const {
  const std::int8_t code = codes[disc - 1];
  return static_cast<float>(kLuckStep * code * std::abs(code));
}

Label make_label(const ExpandedBoard& board, std::uint32_t seed) {
  std::array<std::uint8_t, kCells + 1> numbers;
  write_cells(board.position.board, numbers.data());
  numbers.back() = board.position.moves_until_rise;
  const double mean = std::accumulate(board.values.begin(), board.values.end(), 0.0) / kDiscs;
  Label label{{}, {}, static_cast<float>(mean), seed};
  for (std::size_t i = 0; i < label.halves.size(); ++i)
    label.halves[i] = numbers[2 * i] | numbers[2 * i + 1] << 4;
  std::ranges::transform(board.values, label.codes.begin(), [&](double value) {
    const double size = std::min(std::round(std::sqrt(std::abs(value - mean) / kLuckStep)), 127.0);
    return static_cast<std::int8_t>(std::copysign(size, value - mean));
  });
  return label;
}

Position position_of(const Label& label) {
  if (const std::optional<Position> position = label.position()) return *position;
  throw UserError("a label of the seed " + seed_text(label.seed) +
                  " holds a board or a value that cannot be");
}

bool is_held_out(std::uint32_t seed) { return mix(seed ^ 0x4c41424c) % 32 == 0; }

}  // namespace drop7
