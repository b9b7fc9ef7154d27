// Scripted rounds, which fix every disc and every hidden number.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "drop7/move.h"

namespace drop7 {

struct ScriptedRound {
  std::string id;
  std::string name;
  int maximum_moves = 0;
  std::vector<std::uint8_t> discs;                              // at least one a move
  std::vector<std::array<std::uint8_t, kColumns>> latent_rows;  // the opening row, then one a rise
};

// As the gauntlets are made, with no id or name. It has nothing to do with that seed's game.
ScriptedRound round_from_seed(std::uint32_t seed);

constexpr int kGauntlets = 8;
ScriptedRound gauntlet(int number);  // from 1
std::string gauntlet_id(int number);

// The round must outlive the game. A policy gets position(), never the game.
class ScriptedGame {
 public:
  explicit ScriptedGame(const ScriptedRound& round);

  const Position& position() const { return position_; }

  // Plays an open column, within the round's maximum moves, and deals the next disc. `after_step`
  // is play_move's optional observer.
  template <class... Observer>
  MoveResult play(int column, Observer&&... after_step) {
    const auto reveal = [this](Cover cover) { return take_hidden(cover); };
    const MoveResult result = play_move(position_, column, reveal, after_step...);
    ++moves_;
    deal();
    return result;
  }

  // As a RevealSource, in place of play().
  int take_hidden(Cover cover);

 private:
  void deal();

  const ScriptedRound* round_;
  // For each column, the numbers under its covers from the top down, then those still to rise.
  std::array<std::vector<std::uint8_t>, kColumns> hidden_;
  Position position_ = opening_position();
  std::size_t moves_ = 0;
};

}  // namespace drop7
