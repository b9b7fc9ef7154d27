#pragma once

// The floating-point weights behind a network, and their optimiser. Training runs the integer
// network forward, and moves these, which are rounded back into it.

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/files/stream.h"
#include "nnue/large_array.h"
#include "nnue/network.h"

namespace drop7 {

// Where each part lies in the one array that holds every weight but the rows.
struct HeadLayout {
  NetworkShape shape;

  int sum_weights(int pair) const { return pair * shape.width; }
  int difference_weights(int pair) const { return sum_weights(shape.pairs + pair); }
  int hidden_bias(int pair) const {
    return difference_weights(shape.is_two_sided() ? shape.pairs : 0) + pair;
  }
  int output_weights(int k) const { return hidden_bias(shape.pairs) + k * shape.output_inputs(); }
  int output_bias(int k) const { return output_weights(shape.outputs()) + k; }
  int mix_weights(int input) const { return output_bias(shape.outputs()) + input * shape.width; }
  int size() const { return mix_weights(0) + shape.mix_weights(); }
};

struct Rates {
  float rows = 0;
  float head = 0;
  float decay = 0;  // of every weight that is stepped, as a share of its rate
  float mix = 0;
};

// Calls that update different rows, or different parts of the head, may run at once.
class NetworkWeights {
 public:
  // Starts from the network's weights, with a fresh optimiser.
  explicit NetworkWeights(Network network);

  // Revise it after each round of updates.
  const std::shared_ptr<Network>& network() const { return network_; }
  const HeadLayout& layout() const { return layout_; }
  std::span<const float> head() const { return head_; }

  // One step of AdamW. A row is stepped only when it has a gradient.
  void update_row(int feature, const float* gradient, const Rates& rates);
  // The same for the head's weights from `first` on. `step` counts from 1.
  void update_head(int first, std::span<const float> gradient, const Rates& rates,
                   std::uint64_t step);
  void prefetch_row(int feature) const;

  void write_state(ByteSink& out) const;
  // Takes up the state that goes with this network.
  void read_state(ByteSource& in);

 private:
  // A row's weights, then Adam's two moments of each.
  std::span<float> row_state(int feature);
  std::span<const float> row_state(int feature) const;

  std::shared_ptr<Network> network_;
  HeadLayout layout_;
  LargeArray<float> rows_;
  std::vector<std::uint32_t> row_steps_;
  AlignedVector<float> head_;
  std::array<AlignedVector<float>, 2> head_moments_;
};

// Small random weights, from which training can start.
Network initial_network(const NetworkShape& shape, std::uint32_t seed);

}  // namespace drop7
