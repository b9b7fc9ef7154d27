#include "search/fair/leaf.h"

#include <algorithm>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/text/text.h"
#include "search/fair/terms.h"

namespace drop7 {
namespace {

class FairLeaf final : public Leaf {
 public:
  explicit FairLeaf(const FairWeights& weights) : weights_(weights) {}

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    std::array<DiscValues, 256> by_disc;
    for (std::size_t first = 0; first < positions.size(); first += by_disc.size()) {
      const auto batch =
          positions.subspan(first, std::min(by_disc.size(), positions.size() - first));
      fair_values(weights_, batch, by_disc);
      for (std::size_t i = 0; i < batch.size(); ++i) {
        values[first + i] = by_disc[i][batch[i].next_disc - 1];
      }
    }
  }

  void evaluate_discs(std::span<const Position> positions, std::span<const DiscSet> /*wanted*/,
                      std::span<DiscValues> values) const override {
    fair_values(weights_, positions, values);
  }

  bool reads_next_disc() const override { return true; }

 private:
  FairWeights weights_;
};

}  // namespace

std::shared_ptr<const Leaf> make_fair_leaf(const FairWeights& weights) {
  return std::make_shared<FairLeaf>(weights);
}

LoadedLeaf load_fair_leaf(const PolicySpec& spec) {
  PolicyInfo info{"fair"};
  FairWeights weights = published_fair_weights();
  if (!spec.weights.empty()) {
    const std::string name = spec.weights.string();
    const std::string saved = read_file(spec.weights, kLargestTypedFile);
    const std::string text = clean_text(saved, name);
    weights = parse_fair_weights(text, name);
    info.seeds_read = tuned_seeds_in(text);
    info.model_sha256 = sha256_of(bytes_of(saved));
  }
  set_fair_weights(weights, spec.parameters);
  info.parameters = as_parameters(weights);
  if (spec.parameters.contains("bias")) info.parameters["bias"] = weights[kBias];
  return {make_fair_leaf(weights), info};
}

LeafFamily fair_family() {
  LeafFamily family{.name = "fair",
                    .takes = {.weights = true},
                    .load = load_fair_leaf,
                    .usual_betas = {0.22, 0.34, 0.42, 0.52}};
  for (const auto& term : as_parameters(published_fair_weights())) {
    family.parameters.push_back({term.first, -kLargestFairWeight, kLargestFairWeight});
  }
  family.parameters.push_back({"bias", -kLargestFairWeight, kLargestFairWeight});
  return family;
}

}  // namespace drop7
