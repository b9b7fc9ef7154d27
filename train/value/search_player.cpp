#include "train/value/search_player.h"

#include <algorithm>

#include "base/runtime/progress.h"
#include "drop7/error.h"
#include "drop7/random.h"
#include "nnue/value/leaf.h"
#include "play/forfeit.h"
#include "search/named/names.h"
#include "search/registry.h"

namespace drop7 {
// Keeps `count` of the boards that it is asked about, each as likely as any other. For one thread.
class SearchPlayer::SamplingLeaf final : public Leaf {
 public:
  explicit SamplingLeaf(int count) : count_(count) {}

  void begin_move(const Leaf& trained, std::uint32_t seed) {
    leaf_ = &trained;
    seen_ = 0;
    random_ = Mulberry32(seed);
    kept_.clear();
  }

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    leaf_->evaluate(positions, values);
    if (count_ == 0) return;
    for (const Position& position : positions) {
      if (seen_++ < count_) {
        kept_.push_back(position);
      } else if (const std::uint32_t place = below(seen_, random_.next()); place < count_) {
        kept_[place] = position;
      }
    }
  }
  bool reads_next_disc() const override { return false; }
  bool estimates_points_to_come() const override { return true; }

  std::vector<Position> take_with_discs() {
    for (Position& position : kept_) position.next_disc = 1 + below(kDiscs, random_.next());
    return std::move(kept_);
  }

 private:
  const Leaf* leaf_ = nullptr;
  std::uint32_t count_;
  mutable std::uint32_t seen_ = 0;
  mutable Mulberry32 random_{0};
  mutable std::vector<Position> kept_;
};

SearchPlayer::SearchPlayer(const SearchTraining& settings) : settings_(settings) {
  PolicySpec spec = settings.policy;
  const auto named = make_policy(spec);
  info_ = named->info();
  const std::string leaf = policy_kind(spec.policy).leaf;
  if (!info_.repeatable) note(info_.name + " is not repeatable, so this run will not be either");
  if (settings.targets == Targets::kSearch &&
      (leaf.empty() || !load_leaf(spec).leaf->estimates_points_to_come())) {
    throw UserError(info_.name + " does not estimate the points to come, so it gives no targets");
  }
  const bool plays_trained = leaf == "value" && spec.weights.empty();
  if (settings.targets == Targets::kExpanded) {
    if (usual_spelling(spec.policy) != "value-tree" || !plays_trained || settings.visited != 0)
      throw UserError(
          "--targets expanded needs --policy value-tree, without --weights or --visited");
    spec.value_leaf = std::make_shared<ValueLeaf>(
        std::make_shared<ValueNetwork>(NetworkShape{.width = kWidthStep, .predicts_error = true}));
    tree_settings_ = tree_table().applied(make_policy(spec)->info().parameters);
  }
  if (plays_trained) {
    info_.model_sha256.clear();
    info_.seeds_read.clear();
  } else if (settings.visited != 0) {
    throw UserError(
        "--visited needs a search over the network in training, like best or "
        "value-d2s7 without --weights");
  }
  for (Lane& lane : lanes_) {
    spec.value_leaf = lane.leaf = std::make_shared<SamplingLeaf>(settings.visited);
    lane.policy = plays_trained ? make_policy(spec) : named;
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
