#pragma once

// The selective search, for a leaf that estimates points to come. It spends many cheap samples on a
// column's one-ply value, and few dear ones on each deeper ply's correction to it: the best of
// several noisy estimates favours the noisiest, so noise costs more than a ply does.

#include <map>
#include <memory>
#include <string>

#include "search/policies.h"

namespace drop7 {

// Margins are in rises. All are doubles so that they can be set and tuned by name; counts are
// rounded.
struct SelectiveSettings {
  double depth = 1;

  // At the root: the reveal samples for each ply, and how far a column may trail and still be
  // searched that deep. The fourth ply's serve the deeper ones.
  double samples_1 = 147;
  double samples_2 = 14;
  double samples_3 = 7;
  double samples_4 = 3;
  double margin_2 = 1.0;
  double margin_3 = 0.4;
  double margin_4 = 0.15;

  // Below the root: every column gets `inner_first` samples, and those within `race_margin` of the
  // best go on to `inner_samples`. At most `inner_width` columns, within `inner_margin` of the
  // best, are searched deeper, on `inner_boards` samples each.
  double inner_first = 3;
  double inner_samples = 7;
  double race_margin = 2.0;
  double inner_width = 2;
  double inner_margin = 0.3;
  double inner_boards = 2;

  // A ply that would pass either limit is abandoned. The first ply always runs. A limit in time
  // makes the policy unrepeatable; 0 is none.
  double max_work = 1e7;
  double move_ms = 0;
};

// Sets the settings that `parameters` names, and ignores its other keys. Throws UserError for a
// value out of range.
void apply_parameters(const std::map<std::string, double>& parameters, SelectiveSettings& settings);
std::map<std::string, double> to_parameters(const SelectiveSettings& settings);

// Without a limit in time, the decision depends on the public position alone.
Decision selective_search(const Leaf& leaf, const SelectiveSettings& settings,
                          const Position& position, ColumnSet allowed);

// Keeps the name in `leaf.info`. Throws UserError unless the leaf estimates points to come from the
// board and the rise counter alone.
std::shared_ptr<const Policy> make_selective_policy(LoadedLeaf leaf,
                                                    const SelectiveSettings& settings);

}  // namespace drop7
