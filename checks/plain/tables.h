#pragma once

// The tables' features as they are defined, read off a grid.

#include <cstdint>
#include <vector>

#include "ntuple/layout.h"

namespace drop7 {

// The entries that a position reads, in order, counted from the layout's first. Of the layout it
// takes only the families as they were spelled.
std::vector<std::uint64_t> plain_entries(const Layout& layout, const Position& position);

}  // namespace drop7
