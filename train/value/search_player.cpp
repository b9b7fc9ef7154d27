#include "train/value/search_player.h"

#include <algorithm>
#include <utility>

#include "base/runtime/progress.h"
#include "drop7/error.h"
#include "play/game.h"
#include "search/named/names.h"
#include "search/registry.h"

namespace drop7 {

bool plays_tree_over_trained(const PolicySpec& spec) {
  const std::string name = usual_spelling(spec.policy);
  return spec.weights.empty() && (name == kBest || name == "value-tree");
}

PolicySpec as_teacher(PolicySpec spec) {
  if (spec.effort.empty()) spec.parameters.emplace("price", 100);
  spec.parameters.emplace("optimism", 1.5);
  return spec;
}

SearchPlayer::SearchPlayer(const SearchTraining& settings, PolicySpec spec,
                           bool trained_predicts_errors)
    : settings_(settings) {
  const PolicyKind kind = policy_kind(spec.policy);
  const bool plays_trained = kind.leaf == "value" && spec.weights.empty();
  if (settings.targets == Targets::kExpanded &&
      (!plays_tree_over_trained(spec) || settings.visited != 0))
    throw UserError(
        "--targets expanded needs --policy best or value-tree, without --weights or --visited");
  if (!plays_trained && settings.visited != 0) {
    throw UserError(
        "--visited needs a search over the network in training, like best or "
        "value-d2s7 without --weights");
  }
  for (Slice& slice : slices_) {
    spec.value_leaf = slice.leaf =
        std::make_shared<SamplingLeaf>(settings.visited, trained_predicts_errors);
    slice.policy = plays_trained || !slices_[0].policy ? make_policy(spec) : slices_[0].policy;
  }

  info_ = slices_[0].policy->info();
  info_.asked = asked_for(settings.policy);
  if (plays_trained) info_.seeds_read.clear();
  if (!info_.repeatable) note(info_.name + " is not repeatable, so this run will not be either");
  if (settings.targets == Targets::kExpanded)
    tree_settings_ = tree_table().applied(info_.parameters);
  if (!kind.shape) spec = {kind.leaf, spec.weights};
  if (settings.targets == Targets::kSearch &&
      (kind.leaf.empty() || !load_leaf(spec).leaf->estimates_points_to_come())) {
    throw UserError(info_.name + " does not estimate the points to come, so it gives no targets");
  }
}

SearchedMove SearchPlayer::play(int slice, const Leaf& trained, const Position& position,
                                std::uint32_t seed) const {
  const auto& [leaf, policy] = slices_[slice];
  leaf->begin_move(trained, seed);
  const Decision decision = policy->decide(position);
  const int column = decision.column;
  require_no_forfeit(info_.name, decision, position);
  // The reference search prices a lost game far below the nothing that it is worth.
  const double value = settings_.targets == Targets::kSearch
                           ? std::max(decision.values[column].value_or(0), 0.0)
                           : 0;
  return {column, value, leaf->take_with_discs()};
}

}  // namespace drop7
