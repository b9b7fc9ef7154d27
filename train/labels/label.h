// A label: a board, and what a search found it to be worth.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "search/tree/tree.h"

namespace drop7 {

// As it lies in a file. See docs/formats.md.
struct Label {
  std::array<std::uint8_t, 25> halves;  // four bits each: the cells in text order, and the counter
  std::array<std::int8_t, kDiscs> codes;  // of each disc's luck
  float value;                            // in points, before the disc is known
  std::uint32_t seed;                     // of the game in which the search met it

  // Its disc is 1. Nothing if the label is not one that a search could have made.
  std::optional<Position> position() const;
  // What a disc, from 1 to 7, adds to the value.
  float luck(int disc) const;
};
static_assert(sizeof(Label) == 40);

Label make_label(const ExpandedBoard& board, std::uint32_t seed);

// Throws UserError if it has none.
Position position_of(const Label& label);

// One game in 32, by its seed alone, so that no later run learns what an earlier one held out.
bool is_held_out(std::uint32_t seed);

}  // namespace drop7
