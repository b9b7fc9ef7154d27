// The tree search's settings, and its policies.
#pragma once

#include <memory>

#include "search/family.h"
#include "search/leaf.h"
#include "search/searching_policy.h"

namespace drop7 {

// All are doubles so that they can be set and tuned by name. docs/tree-search.md has the model
// behind them.
struct TreeSettings {
  // The search ends when no step promises this many points for each thousand boards that it values.
  double price = 10;

  // A board's gain has this standard deviation, in the leaf's predicted errors.
  double error_scale = 1.3;
  // Shares of a gain's variance: common to a disc's columns, to the outcomes of one move, and to
  // the moves that reveal nothing. Each is held within 0.45, so that a board has a share of its
  // own.
  double choice_share = 0.22;
  double move_share = 0.1;
  double quiet_share = 0.3;
  // Of what a further ply finds for one of a board's discs, the share that is common to all seven.
  double board_share = 0;
  // Of a gain's variance, the share that is common to all the boards of one ply.
  double ply_share = 0;
  // The share of a move's variance over its reveals that is left in the mean of 7 and of 49
  // samples.
  double noise_7 = 0.03;
  double noise_49 = 0.0013;
  double least_error = 0.045;  // of a move's value, in bonuses

  // How fast a column's chance falls as it trails by more standard deviations.
  double root_decay = 2;
  double inner_decay = 2;
  double inner_variance = 0.5;  // how much of the variance below a board counts above it
  double sample_weight = 0.4;   // of more samples, against expanding a board

  // The share of what a deeper search would gain that a choice is credited with before that search.
  double optimism = 1;
  double drift = 0;  // the mean gain that is expected of a board, in standard deviations

  // Either limit ends the search. The first ply always runs. A limit in time makes the policy
  // unrepeatable; 0 is none.
  double max_work = 1e6;
  double move_ms = 0;
};

const SettingsTable<TreeSettings>& tree_table();

// The settings where none is given, for a leaf that predicts its errors.
TreeSettings usual_settings(Effort effort);
// For one that does not, and is off by so many points. An effort takes about the same work at any
// error.
TreeSettings usual_settings(Effort effort, double leaf_error);

// NAME-tree.
NamedPolicy tree_policy(const LeafFamily& family);

// The error that the tree search takes a leaf to have, if the leaf predicts none.

// The mean size of a board's gain, in points, over fixed boards of strong play. Those
// belong to no seed, and the figure is the same on every call and processor.
double measured_error(const Leaf& leaf);

// The same values, each with that error.
std::shared_ptr<const Leaf> with_flat_error(std::shared_ptr<const Leaf> leaf, double error);

}  // namespace drop7
