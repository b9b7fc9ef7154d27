#pragma once

#include <string>

#include "search/policy.h"

namespace drop7 {

// The board for a terminal, with the column numbers below it and the next disc and rise beside it.
// A solid cover is #, a cracked one %. If it may, in colour where standard output is a terminal and
// NO_COLOR is not set.
std::string drawn_position(const Position& position, bool may_colour = true);

// A table of each column's value, with the choice marked.
std::string drawn_decision(const Decision& decision);

}  // namespace drop7
