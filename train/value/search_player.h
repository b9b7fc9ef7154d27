#pragma once

// Plays the value trainer's games with a search, in place of its one-ply player.

#include <cstdint>
#include <memory>
#include <vector>

#include "search/policies.h"
#include "search/tree/settings.h"
#include "train/sampling_leaf.h"
#include "train/value/settings.h"

namespace drop7 {

struct SearchedMove {
  int column;
  double value;                   // the search's own, in points; 0 unless targets come from it
  std::vector<Position> visited;  // a fair sample of the boards that it valued, with fresh discs
};

bool plays_tree_over_trained(const PolicySpec& spec);

// The tree search as it teaches best: cheap, since many rough targets beat a few fine ones, and
// with an allowance for a deeper search. What the spec sets stays.
PolicySpec as_teacher(PolicySpec spec);

// Different slices may play at once.
class SearchPlayer {
 public:
  // Throws UserError if the policy cannot be made, or cannot give what the settings ask of it.
  // `spec` is what the settings' policy stands for in this run.
  SearchPlayer(const SearchTraining& settings, PolicySpec spec, bool trained_predicts_errors);

  // A value policy that names no weights plays with `trained`. `seed` picks the visited boards.
  SearchedMove play(int slice, const Leaf& trained, const Position& position,
                    std::uint32_t seed) const;

  const PolicyInfo& info() const { return info_; }
  // For Targets::kExpanded, where a slice runs the search itself.
  const TreeSettings& tree_settings() const { return tree_settings_; }

 private:
  struct Slice {
    std::shared_ptr<SamplingLeaf> leaf;
    std::shared_ptr<const Policy> policy;
  };

  SearchTraining settings_;
  std::array<Slice, kBatchSlices> slices_;
  PolicyInfo info_;
  TreeSettings tree_settings_;
};

}  // namespace drop7
