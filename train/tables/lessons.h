#pragma once

// The games from which tables learn, and the targets that each kind of game gives.

#include <vector>

#include "drop7/seeded_game.h"
#include "train/learner.h"
#include "train/sampling_leaf.h"
#include "train/tables/settings.h"

namespace drop7 {

// The distinct boards that one disc leads to, with one sample of the reveals for all columns, and a
// teacher's values of them. A move that ends the game leads to none.
struct Siblings {
  Siblings(const Position& position, std::uint32_t reveal_seed, const Leaf& teacher);

  std::span<const Position> positions() const { return {boards.data(), count}; }

  std::size_t count = 0;
  std::array<Position, kColumns> boards;
  std::array<float, kColumns> values{};  // in rises
  int best_column = kNoColumn;           // by those values and the moves' points, if there is any
};

// From the teacher's own one-ply play, in games that belong to no seed. They are the same on every
// call.
std::vector<Siblings> held_out_siblings(const Leaf& teacher);

// The mean distance, in points, between the tables' error on a board and their mean error on its
// siblings. A move is chosen among siblings, so an error that they share does little harm.
double sibling_error(const Tables& tables, std::span<const Siblings> held_out);

// Plays games on one thread, and learns from them.
class GameLessons {
 public:
  // Both must outlive this.
  GameLessons(const TableTraining& settings, TableUpdater& updater);

  // Plays the run's game of that number. What is learned depends on the tables and that alone.
  TrainingTotals play(std::uint64_t number);

 private:
  struct Step {
    Position before;
    float paid;  // by the move from there, in rises
  };

  int choose_column(const Position& position, int teachers_column);
  int search(const Position& position);
  float teach(const Siblings& siblings);
  void learn_visited();
  double learn_returns(const Position& last);

  const TableTraining& settings_;
  TableUpdater& updater_;
  const Leaf* teacher_ = settings_.teacher.leaf.get();
  std::shared_ptr<const Leaf> own_leaf_;
  SamplingLeaf sampler_{settings_.visited, /*predicts_errors=*/false};
  DirectPlayer player_{settings_.reveal_samples};
  Mulberry32 random_{0};
  std::vector<Step> steps_;  // of this game, for TD(λ)
};

}  // namespace drop7
