#include "train/value/search_player.h"

#include <algorithm>

#include "drop7/error.h"
#include "drop7/random.h"
#include "search/registry.h"

namespace drop7 {
namespace {

// Keeps `count` of the boards that it is asked about, each as likely as any other. For one thread.
class SamplingLeaf final : public Leaf {
 public:
  SamplingLeaf(const Leaf& leaf, int count, std::uint32_t seed)
      : leaf_(leaf), count_(count), random_(seed) {}

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    leaf_.evaluate(positions, values);
    if (count_ == 0) return;
    for (const Position& position : positions) {
      if (seen_++ < count_) {
        kept_.push_back(position);
      } else if (const std::uint32_t place = below(seen_, random_.next()); place < count_) {
        kept_[place] = position;
      }
    }
  }
  bool reads_next_disc() const override { return leaf_.reads_next_disc(); }
  bool estimates_points_to_come() const override { return leaf_.estimates_points_to_come(); }

  std::vector<Position> take_with_discs() {
    for (Position& position : kept_) position.next_disc = 1 + below(kDiscs, random_.next());
    return std::move(kept_);
  }

 private:
  const Leaf& leaf_;
  std::uint32_t count_;
  mutable std::uint32_t seen_ = 0;
  mutable Mulberry32 random_;
  mutable std::vector<Position> kept_;
};

}  // namespace

SearchPlayer::SearchPlayer(const SearchTraining& settings)
    : settings_(settings), fixed_(make_policy(settings.policy)), info_(fixed_->info()) {
  const PolicySpec& spec = settings.policy;
  const std::string leaf = policy_kind(spec.policy).leaf;
  if (!info_.repeatable) throw UserError("training cannot use a search with a budget in time");
  if (settings.gives_targets &&
      (leaf.empty() || !load_leaf(spec).leaf->estimates_points_to_come())) {
    throw UserError(info_.name + " does not estimate the points to come, so it gives no targets");
  }
  if (leaf == "value" && spec.weights.empty()) {
    fixed_ = nullptr;
    info_.model_sha256.clear();
    info_.seeds_read.clear();
  } else if (settings.visited != 0) {
    throw UserError(
        "--visited needs a search over the network in training, like best or "
        "value-d2s7 without --weights");
  }
}

SearchedMove SearchPlayer::play(const Leaf& trained, const Position& position,
                                std::uint32_t seed) const {
  const auto leaf = std::make_shared<SamplingLeaf>(trained, settings_.visited, seed);
  PolicySpec spec = settings_.policy;
  spec.value_leaf = leaf;
  const Decision decision = (fixed_ ? fixed_ : make_policy(spec))->decide(position);
  const int column = decision.column;
  if (column < 0 || column >= kColumns || !position.board.is_open(column)) {
    throw UserError(info_.name + " made an illegal decision");
  }
  // The reference search prices a lost game far below the nothing that it is worth.
  const double value =
      settings_.gives_targets ? std::max(decision.values[column].value_or(0), 0.0) : 0;
  return {column, value, leaf->take_with_discs()};
}

}  // namespace drop7
