// The value network's side of training.
#pragma once

#include "nnue/value/network.h"
#include "train/network/batch_gradient.h"
#include "train/value/line_kernels.h"
#include "train/value/sample.h"

namespace drop7 {

ValueNetwork initial_value_network(const NetworkShape& shape, std::uint32_t seed);

// Given the loss's slope in each output, adds to the head's gradient and writes the slopes in the
// two accumulators. Those include a penalty on a sum that nears its limits.
void backpropagate_value(const NetworkWeights& weights, const Activations& activations,
                         const Outputs& slopes, float* head_gradient, float* accumulator_slopes);

class ValueGradient final : public BatchGradient {
 public:
  ValueGradient(const HeadLayout& layout, int batch);

  // Adds a sample, whose target has that `lambda`. Returns its value less the target.
  float learn(int slice, const WeightsOf<ValueNetwork>& weights, const ValueSample& sample,
              double lambda);

 private:
  void add(int slice, const WeightsOf<ValueNetwork>& weights, const ValueActivations& activations,
           const Outputs& slopes);

  void sum_uses(std::span<const std::uint32_t> uses, float* gradient) const override;

  LargeArray<PackedSlopes> line_slopes_;
};

}  // namespace drop7
