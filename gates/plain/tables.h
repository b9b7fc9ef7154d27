#pragma once

// The tables' features as they are defined, read off a board's text.

#include <cstdint>
#include <string>
#include <vector>

#include "drop7/position.h"

namespace drop7 {

// `layout` is canonical text.
int plain_fill_bucket(const std::string& layout, const Board& board);

// The entries that a position reads, one a table, counted from the layout's first.
std::vector<std::uint64_t> plain_entries(const std::string& layout, const Position& position);

}  // namespace drop7
