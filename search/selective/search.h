#pragma once

// The selective search, for a leaf that estimates points to come. Every column gets a precise
// one-ply value. Those near the best are then corrected along sampled paths (see look_ahead.h): the
// closer the contest, the more paths and the deeper.

#include <cmath>

#include "search/searching_policy.h"

namespace drop7 {

constexpr int kMostPaths = 6272;

// Margins are in rises. All are doubles so that they can be set and tuned by name; counts are
// rounded.
struct SelectiveSettings {
  double depth = kMaxDepth;  // the most plies
  double samples = 98;       // of the reveals, for a column's one-ply value

  // A column within `margin` of the best gets one path. It gets about twice as many, up to `paths`,
  // each time that it is still within a margin `narrowing` times the last.
  double paths = 7;
  double margin = 2;
  double narrowing = 0.52;
  // A mean gain over n boards counts n / (n + doubt) for the boards that were not seen.
  double doubt = 3;

  // Below the root: every column gets `inner_first` samples, and those within `race_margin` of the
  // best go on to `inner_samples`. At most `inner_width` columns, within `inner_margin` of the
  // best, are compared a ply deeper.
  double inner_first = 3;
  double inner_samples = 7;
  double race_margin = 2.0;
  double inner_width = 2;
  double inner_margin = 0.15;

  // Paths that would pass either limit are abandoned. The first ply always runs. A limit in time
  // makes the policy unrepeatable; 0 is none.
  double max_work = 1e7;
  double move_ms = 0;
};

inline int count_of(double setting) { return static_cast<int>(std::lround(setting)); }

// Without a limit in time, the decision depends on the public position alone.
Decision selective_search(const Leaf& leaf, const SelectiveSettings& settings,
                          const Position& position, ColumnSet allowed);

// Keeps the name in `leaf.info`. Throws UserError unless the leaf estimates points to come from the
// board and the rise counter alone.
std::shared_ptr<const Policy> make_selective_policy(LoadedLeaf leaf,
                                                    const SelectiveSettings& settings);

// NAME-selective.
NamedPolicy selective_policy(const LeafFamily& family);

// NAME-direct: its first ply alone.
NamedPolicy one_ply_policy(const LeafFamily& family);

}  // namespace drop7
