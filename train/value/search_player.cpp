#include "train/value/search_player.h"

#include <algorithm>
#include <utility>

#include "base/runtime/progress.h"
#include "drop7/error.h"
#include "drop7/random.h"
#include "play/forfeit.h"
#include "search/named/names.h"
#include "search/registry.h"

namespace drop7 {
// Keeps `count` of the boards that it is asked about, each as likely as any other. For one thread.
class SearchPlayer::SamplingLeaf final : public Leaf {
 public:
  SamplingLeaf(int count, bool predicts_errors)
      : count_(count), predicts_errors_(predicts_errors) {}

  void begin_move(const Leaf& trained, std::uint32_t seed) {
    leaf_ = &trained;
    seen_ = 0;
    random_ = Mulberry32(seed);
    kept_.clear();
  }

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    leaf_->evaluate(positions, values);
    sample(positions);
  }
  void evaluate_with_errors(std::span<const Position> positions, std::span<double> values,
                            std::span<double> errors) const override {
    leaf_->evaluate_with_errors(positions, values, errors);
    sample(positions);
  }
  bool predicts_errors() const override { return predicts_errors_; }
  bool reads_next_disc() const override { return false; }
  bool estimates_points_to_come() const override { return true; }

  std::vector<Position> take_with_discs() {
    for (Position& position : kept_) position.next_disc = 1 + below(kDiscs, random_.next());
    return std::move(kept_);
  }

 private:
  void sample(std::span<const Position> positions) const {
    if (count_ == 0) return;
    for (const Position& position : positions) {
      if (seen_++ < count_) {
        kept_.push_back(position);
      } else if (const std::uint32_t place = below(seen_, random_.next()); place < count_) {
        kept_[place] = position;
      }
    }
  }

  const Leaf* leaf_ = nullptr;
  std::uint32_t count_;
  bool predicts_errors_;
  mutable std::uint32_t seen_ = 0;
  mutable Mulberry32 random_{0};
  mutable std::vector<Position> kept_;
};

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
  for (Lane& lane : lanes_) {
    spec.value_leaf = lane.leaf =
        std::make_shared<SamplingLeaf>(settings.visited, trained_predicts_errors);
    lane.policy = plays_trained || !lanes_[0].policy ? make_policy(spec) : lanes_[0].policy;
  }

  info_ = lanes_[0].policy->info();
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

SearchedMove SearchPlayer::play(int lane, const Leaf& trained, const Position& position,
                                std::uint32_t seed) const {
  const auto& [leaf, policy] = lanes_[lane];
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
