// Where a game begins, and where its chance comes from.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "drop7/scripted_round.h"
#include "drop7/seeded_game.h"

namespace drop7 {

// The id of a round or a player, in lower-case letters, digits and hyphens: spring-cup for
// "Spring cup". A name with anything but such words in it, and that is no id already, also gets the
// start of its hash, so that no two of them share an id.
std::string id_for(std::string_view name);

// What someone saw of one move, in a game that was dealt elsewhere.
struct SeenMove {
  std::string reveals;  // a digit for each, in the order of reveal_covers
  int next_disc = 0;    // 0 once the game is over

  friend bool operator==(const SeenMove&, const SeenMove&) = default;
};

// A seed, with or without a start; or a round; or a start and what was seen.
struct Origin {
  std::optional<std::uint32_t> seed{};
  std::shared_ptr<const ScriptedRound> round{};
  std::optional<Position> start{};
  std::vector<SeenMove> seen{};  // these hold only for the columns that were played

  bool is_seen() const { return !seed && !round; }
  // One word, like 0x01000000, gauntlet-01, position-0x01000000 or seen.
  std::string name() const;
  // The moves that its chance lasts for.
  int most_moves() const;

  friend bool operator==(const Origin&, const Origin&) = default;
};

// A policy gets position(), never the game. The origin must outlive it.
class AnyGame {
 public:
  using AfterStep = std::function<void(const Board&, const MoveResult&)>;

  explicit AnyGame(const Origin& origin);

  const Position& position() const { return position_; }
  int moves() const { return moves_; }
  std::int64_t score() const { return score_; }
  bool can_move() const { return !position_.is_finished() && moves_ < origin_->most_moves(); }

  // Throws UserError, naming the move, if it cannot be played. `after_step` is as for play_move.
  MoveResult play(
      int column, const AfterStep& after_step = [](auto&, auto&) {});

 private:
  MoveResult play_seen(int column, const AfterStep& after_step);
  [[noreturn]] void refuse(const std::string& cause) const;

  const Origin* origin_;
  std::optional<SeededGame> seeded_;
  std::optional<ScriptedGame> scripted_;
  Position position_;
  int moves_ = 0;
  std::int64_t score_ = 0;
};

}  // namespace drop7
