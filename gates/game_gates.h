#pragma once

#include "drop7/move.h"
#include "drop7/random.h"
#include "gates/gate.h"

namespace drop7 {

// Text and back gives the same board, and the text shows each cell in its place.
Gate board_text_gate(std::string (*write)(const Board&), Board (*read)(std::string_view));

// Every move gives the position, points and counts of plain_move.
Gate simulator_gate(MoveResult (*play)(Position&, int column, Mulberry32& reveals));

// Both, on the real things.
Gates game_gates();

}  // namespace drop7
