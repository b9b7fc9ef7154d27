#pragma once

#include <functional>

#include "drop7/move.h"

namespace drop7 {

// The rules as they are written, on a grid of numbers. Has the contract of play_move.
MoveResult plain_move(Position& position, int column, const std::function<int()>& reveal);

}  // namespace drop7
