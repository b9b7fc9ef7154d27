// The survival network's side of training.
#pragma once

#include "nnue/survival/network.h"
#include "train/network/batch_gradient.h"

namespace drop7 {

SurvivalNetwork initial_survival_network(const NetworkShape& shape = kSurvivalShape,
                                         std::uint32_t seed = 1);

// Given the loss's slope in each output, adds to the head's gradient and writes the slopes in the
// accumulator. Those include a penalty on a sum that nears its limits.
void backpropagate_survival(const NetworkWeights& weights, const Activations& activations,
                            const Outputs& slopes, float* head_gradient, float* accumulator_slopes);

class SurvivalGradient final : public BatchGradient {
 public:
  SurvivalGradient(const HeadLayout& layout, int batch)
      : BatchGradient(layout, batch), row_slopes_(batch * layout.shape.width) {}

  // A sample's forward pass, and the loss's slope in each of its outputs.
  void add(int slice, const NetworkWeights& weights, const Activations& activations,
           const Outputs& slopes);

 private:
  void sum_uses(std::span<const std::uint32_t> uses, float* gradient) const override;

  LargeArray<float> row_slopes_;  // a vector for each sample
};

}  // namespace drop7
