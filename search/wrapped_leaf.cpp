#include "search/wrapped_leaf.h"

#include <algorithm>
#include <vector>

namespace drop7 {
namespace {

class BlendLeaf final : public Leaf {
 public:
  BlendLeaf(std::shared_ptr<const Leaf> fair, std::shared_ptr<const Leaf> model, double share)
      : fair_(std::move(fair)), model_(std::move(model)), share_(share) {}

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    std::vector<double> learned(positions.size());
    fair_->evaluate(positions, values);
    model_->evaluate(positions, learned);
    for (std::size_t i = 0; i < positions.size(); ++i) values[i] = mixed(values[i], learned[i]);
  }

  void evaluate_discs(std::span<const Position> positions, std::span<const DiscSet> wanted,
                      std::span<DiscValues> values) const override {
    constexpr std::size_t kBlendBatch = 512;
    std::vector<DiscValues> learned(std::min(kBlendBatch, positions.size()));
    for (std::size_t first = 0; first < positions.size(); first += kBlendBatch) {
      const std::size_t count = std::min(kBlendBatch, positions.size() - first);
      const auto batch = positions.subspan(first, count);
      fair_->evaluate_discs(batch, wanted.subspan(first, count), values.subspan(first, count));
      model_->evaluate_discs(batch, wanted.subspan(first, count), std::span(learned).first(count));
      for (std::size_t i = 0; i < count; ++i) {
        DiscValues& value = values[first + i];
        for (int d = 0; d < kDiscs; ++d) value[d] = mixed(value[d], learned[i][d]);
      }
    }
  }

  bool reads_next_disc() const override { return true; }

 private:
  double mixed(double fair, double learned) const { return (1 - share_) * fair + share_ * learned; }

  std::shared_ptr<const Leaf> fair_;
  std::shared_ptr<const Leaf> model_;
  double share_;
};

}  // namespace

LoadedLeaf blend(const LoadedLeaf& fair, LoadedLeaf model, double share) {
  blend_parameter().require_within(share);
  model.leaf = share == 0 ? fair.leaf : std::make_shared<BlendLeaf>(fair.leaf, model.leaf, share);
  model.info.parameters.insert(fair.info.parameters.begin(), fair.info.parameters.end());
  model.info.parameters[blend_parameter().name] = share;
  return model;
}

}  // namespace drop7
