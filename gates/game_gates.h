#pragma once

#include "drop7/random.h"
#include "gates/gate.h"

namespace drop7 {

// Text and back gives the same board, and the text shows each cell in its place.
Gate board_text_gate(std::function<std::string(const Board&)> write,
                     std::function<Board(std::string_view)> read);

// Every move gives the position, points and counts of plain_move.
Gate simulator_gate(std::function<MoveResult(Position&, int column, Mulberry32& reveals)> play);

// Both, on the real things.
Gates game_gates();

}  // namespace drop7
