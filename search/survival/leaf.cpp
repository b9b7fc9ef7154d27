#include "search/survival/leaf.h"

#include <algorithm>

#include "base/runtime/host.h"
#include "drop7/error.h"
#include "drop7/exponential.h"
#include "nnue/network_file.h"
#include "nnue/survival/lifetime_predictor.h"

namespace drop7 {
namespace {

class SurvivalLeaf final : public Leaf {
 public:
  explicit SurvivalLeaf(std::shared_ptr<const SurvivalNetwork> network)
      : predictor_(std::move(network)) {}

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const int index = positions[i].next_disc - 1;
      const auto wanted = static_cast<DiscSet>(1 << index);
      DiscValues moves;
      predictor_.predict(positions.subspan(i, 1), {&wanted, 1}, {&moves, 1});
      values[i] = kPointsPerMove * moves[index];
    }
  }

  void evaluate_discs(std::span<const Position> positions, std::span<const DiscSet> wanted,
                      std::span<DiscValues> values) const override {
    const auto filled = values.first(positions.size());
    std::ranges::fill(filled, DiscValues{});
    predictor_.predict(positions, wanted, filled);
    for (DiscValues& discs : filled) {
      for (double& value : discs) value *= kPointsPerMove;
    }
  }

  bool reads_next_disc() const override { return true; }

 private:
  LifetimePredictor predictor_;
};

class PublishedLeaf final : public Leaf {
 public:
  explicit PublishedLeaf(std::shared_ptr<const PublishedNetwork> network)
      : network_(std::move(network)) {}

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      // One decision can take minutes with a large network.
      if (i % 256 == 255 && stop_requested())
        throw Interrupted("interrupted in the middle of a search");
      values[i] = kPointsPerMove *
                  (exponential(network_->outputs(positions[i], true)[kLifetimeOutput]) - 1);
    }
  }
  bool reads_next_disc() const override { return true; }

 private:
  std::shared_ptr<const PublishedNetwork> network_;
};

LoadedLeaf load_survival_leaf(const PolicySpec& spec) {
  if (spec.weights.empty()) {
    throw UserError(
        "the survival leaf needs --weights: a file made by drop7 train survival, a D7NET or a "
        "D7LEAF");
  }
  if (is_published_network(spec.weights)) {
    const PublishedNetworkFile file = read_published_network(spec.weights);
    return {make_survival_leaf(file.network), {.name = "survival", .model_sha256 = file.sha256}};
  }
  NetworkFile<SurvivalNetwork> file = read_network<SurvivalNetwork>(spec.weights);
  return {make_survival_leaf(std::make_shared<SurvivalNetwork>(std::move(file.network))),
          {.name = "survival", .model_sha256 = file.sha256, .seeds_read = file.history.seeds_read}};
}

}  // namespace

std::shared_ptr<const Leaf> make_survival_leaf(std::shared_ptr<const SurvivalNetwork> network) {
  return std::make_shared<SurvivalLeaf>(std::move(network));
}

std::shared_ptr<const Leaf> make_survival_leaf(std::shared_ptr<const PublishedNetwork> network) {
  return std::make_shared<PublishedLeaf>(std::move(network));
}

LeafFamily survival_family() {
  return {.name = "survival",
          .takes = {.weights = true, .blend = true},
          .load = load_survival_leaf,
          .default_blend = 0.5,
          .usual_betas = {0.22, 0.35, 0.5}};
}

}  // namespace drop7
