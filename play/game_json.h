// A game's record as JSON, with the published artifact's keys.
#pragma once

#include <optional>

#include "base/text/document.h"
#include "play/game.h"

namespace drop7 {

// Its luck is written if there is a beta, and read if it was `judged`. Reading throws UserError.
Node game_node(const GameRecord& game, const std::optional<double>& beta);
GameRecord read_game(const Node& node, bool judged);

// A game and its arm, on one line: for a journal, or for another rank.
struct ArmGame {
  std::size_t arm = 0;
  GameRecord game;
};
std::string arm_game_json(const ArmGame& played);
ArmGame parse_arm_game(std::string_view json);

}  // namespace drop7
