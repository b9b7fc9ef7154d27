// A game's record as JSON, with the published artifact's keys.
#pragma once

#include "base/text/document.h"
#include "play/game.h"

namespace drop7 {

// Its luck is written if it was `judged`, and its beta if that was `fitted`. Reading throws
// UserError.
Node game_node(const GameRecord& game, bool judged, bool fitted = false);
GameRecord read_game(const Node& node);

// A game and its arm, on one line: for a journal, or for another rank.
struct ArmGame {
  std::size_t arm = 0;
  GameRecord game;
};
// What a journal calls such a game, like "2 0x01000000".
std::string game_key(std::size_t arm, std::uint32_t seed);
std::string arm_game_json(const ArmGame& played);
ArmGame parse_arm_game(std::string_view json);

}  // namespace drop7
