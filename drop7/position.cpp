#include "drop7/position.h"

#include <fmt/format.h>

#include "drop7/error.h"

namespace drop7 {
namespace {

std::uint8_t parse_digit(std::string_view text, int most, std::string_view meaning) {
  if (text.size() != 1 || text[0] < '1' || text[0] > '0' + most) {
    throw UserError(fmt::format("{} must be 1 to {}, not '{}'", meaning, most, text));
  }
  return static_cast<std::uint8_t>(text[0] - '0');
}

}  // namespace

std::string to_text(const Position& position) {
  return fmt::format("{} {} {}", to_text(position.board), position.next_disc,
                     position.moves_until_rise);
}

Position parse_position(std::string_view board, std::string_view next_disc,
                        std::string_view moves_until_rise) {
  return {parse_board(board), parse_digit(next_disc, kDiscs, "the next disc"),
          parse_digit(moves_until_rise, kMovesPerRise, "the moves until the rise")};
}

}  // namespace drop7
