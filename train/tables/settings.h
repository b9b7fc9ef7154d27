#pragma once

// What decides how tables are trained.

#include <optional>
#include <string>

#include "drop7/seeds.h"
#include "ntuple/direct.h"
#include "search/spec.h"
#include "train/labels/label_set.h"
#include "train/tables/shared_tables.h"

namespace drop7 {

struct TableTraining {
  std::string layout;  // empty: that of `init_from`, or else the base layout
  SeedRange seeds{};   // played in order, and again from the start when they run out
  int move_cap = kDefaultMoveCap;
  fs::path init_from{};  // it grows into `layout`
  UpdateRule rule{};
  float optimistic_rises = kOptimisticRises;
  double epsilon = 0;  // the share of moves that are played at random
  int reveal_samples = kDirectSamples;
  std::uint32_t train_seed = 0;  // of the random moves, of the samples, and of the labels' order
  double decay_share = 0;        // the learning rate falls to 0 over this last share of the budget
  float lambda = 0;              // of TD(λ), without a teacher

  // The depth of the tables' own search that plays. Without one, a teacher plays if there is one.
  std::optional<int> search_depth{};
  int visited = 0;  // boards to learn, for each move, of those that the search evaluates

  // At most one of these. Without either, the tables learn from their own play.
  LoadedLeaf teacher{};
  const LabelSet* labels = nullptr;

  bool resumes = false;  // `init_from` is this run's checkpoint
};

// What new tables get where their settings are left out. A budget may be a time, counted over all
// threads.
TableTraining taught_recipe(std::optional<double> thread_seconds);
TableTraining self_play_recipe();

}  // namespace drop7
