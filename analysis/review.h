// What each move of some games lost, by the judge's deep values or by rollouts, and how much of
// each game was luck.
//
// The largest of several noisy values is too large. So one draw of samples picks the better column,
// a second must agree that it is better, a third measures the loss, and a fourth confirms the
// worst.
#pragma once

#include <vector>

#include "analysis/losses.h"
#include "analysis/rollout.h"
#include "base/runs/keyed_journal.h"
#include "play/luck.h"
#include "play/saved/game_file.h"
#include "search/spec.h"

namespace drop7 {

// What a move lost, by rollouts: one set of trials chooses the better column, and another values
// it.

struct LossTrials {
  std::shared_ptr<const Policy> player;  // after the first move
  std::uint32_t count = 0;               // for each column, in each set
  std::optional<int> horizon{};
};

struct RolledChoice {
  // The column played, unless the leader is more than a standard error ahead of it.
  int better;
  // The leader's lead, which errs high because the same trials chose it.
  double lead;
};

// Each `draw` has random numbers of its own. Both throw UserError or Interrupted.
class LossRoller {
 public:
  LossRoller(const LossTrials& trials, const LoadedLeaf& judge, int threads)
      : trials_(trials), judge_(judge), threads_(threads) {}

  RolledChoice choose(const Position& position, int played, ColumnSet rivals,
                      std::uint32_t draw) const;
  double loss(const Position& position, int played, int better, std::uint32_t draw) const;

 private:
  RolloutFigures roll(const Position& position, ColumnSet columns, std::uint32_t draw,
                      bool drops_columns) const;

  const LossTrials& trials_;
  const LoadedLeaf& judge_;
  int threads_;
};

struct ReviewedMove {
  PlayedMove played;
  bool hinted = false;     // the player followed a hint, so the move is not held against them
  int better = kNoColumn;  // the column played, if none proved better
  double loss = 0;         // never below 0
  double gain = 0;   // of the column that the first draw picked, by the second: it can be below 0
  double value = 0;  // of the position: the judge's points to come
  double luck = 0;
  ColumnSet rivals = 0;  // the other columns whose deep values are near the best
  double lead = 0;       // with rollouts: see RolledChoice
};

struct ReviewedGame {
  Origin origin;
  std::vector<ReviewedMove> moves;

  // Sums over the last so many moves.
  double score() const;
  double loss(std::size_t last = SIZE_MAX) const;
  double luck(std::size_t last = SIZE_MAX) const;
  bool is_over() const { return !moves.empty() && moves.back().played.result.over; }
};

// The moves in which a game is usually lost.
constexpr std::size_t kEndgameMoves = 10;

struct Mistake {
  std::size_t game;
  std::size_t move;
  double loss;  // confirmed
};

struct Review {
  std::vector<ReviewedGame> games;
  // The worst first. By deep values, a move that the tree search would play too is left out.
  std::vector<Mistake> worst;
  bool rolled_out = false;

  const ReviewedMove& move_of(const Mistake& mistake) const {
    return games[mistake.game].moves[mistake.move];
  }
  std::vector<Loss> losses(double ReviewedMove::*figure = &ReviewedMove::loss) const;
};

struct ReviewSettings {
  std::size_t worst = 12;  // how many to confirm

  int threads = 1;
  std::optional<LossTrials> trials{};  // else losses are by deep values
  KeyedJournal* journal = nullptr;     // of figures by the same judge and trials
};

// The first is of a seed's game.
ReviewedGame unreviewed(const SavedGame& game);

// Fills in the games' moves. Throws UserError or Interrupted.
Review review_of(std::vector<ReviewedGame> games, const LoadedLeaf& judge,
                 const ReviewSettings& settings);

// Its score, luck and losses.
Row game_row(const ReviewedGame& game);

std::string review_text(const Review& review);
// Those lines of it that say where the points went, and what the worst moves were.
std::string review_summary(const Review& review);
Node review_node(const Review& review);
// A row for each move, the greatest loss first.
std::string review_csv(const Review& review);

}  // namespace drop7
