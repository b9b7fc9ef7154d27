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
#include "train/network/factors.h"

namespace drop7 {

struct Rates {
  float rows = 0;
  float head = 0;
  float decay = 0;  // of every weight that is stepped, as a share of its rate
  float mix = 0;
  float factors = 0;
};

// Rows are updated in parts, by one thread or rank each. Part p holds the rows p, p + kRowParts, …
// The factors' rows come after the features'.
constexpr int kRowParts = 128;
constexpr int kRowsInPart = (1 << 16) / kRowParts;

// Calls that update different rows, or different parts of the head, may run at once.
class NetworkWeights {
 public:
  // Starts from the network's weights, with a fresh optimiser.
  NetworkWeights(std::shared_ptr<Network> network, Factors factors);

  // Call it after weights change.
  void revise() { network_->revise(); }
  // With factors, updates reach the network's rows only here. Call it after each round of them.
  void add_in_factors(int threads);
  const HeadLayout& layout() const { return layout_; }
  std::span<const float> head() const { return head_; }
  const Factors& factors() const { return factors_; }
  int features() const { return features_; }
  int rows() const { return features_ + factors_.count(); }

  // One step of AdamW. A row is stepped only when it has a gradient.
  void update_row(int row, const float* gradient, const Rates& rates);
  // The same for the head's weights from `first` on. `step` counts from 1.
  void update_head(int first, std::span<const float> gradient, const Rates& rates,
                   std::uint64_t step);

  void prefetch_row(int row) const;

  // For another rank's updates. A feature's row is here without its factors.
  std::span<std::int16_t> rounded_row(int row);
  void take_rounded_row(int row, Bytes weights);
  void write_row_state(int row, ByteSink& out) const;
  void read_row_state(int row, ByteSource& in);

  void write_state(ByteSink& out) const;
  // Takes up the state that goes with this network.
  void read_state(ByteSource& in);

 protected:
  const std::shared_ptr<Network>& any_network() const { return network_; }

 private:
  // A row's weights, then Adam's two moments of each.
  std::span<float> row_state(int row);
  std::span<const float> row_state(int row) const;

  // A part's counts lie together, so that no two threads write one cache line.
  int steps_index(int row) const {
    return row % kRowParts * static_cast<int>(row_steps_.size() / kRowParts) + row / kRowParts;
  }

  std::shared_ptr<Network> network_;
  Factors factors_;
  int features_;
  HeadLayout layout_;
  std::vector<HeadPart> parts_;
  LargeArray<float> rows_;
  LargeArray<std::int16_t> terms_;  // those rows rounded, if there are factors
  std::vector<std::uint32_t> row_steps_;
  AlignedVector<float> head_;
  std::array<AlignedVector<float>, 2> head_moments_;
};

template <class Net>
class WeightsOf : public NetworkWeights {
 public:
  explicit WeightsOf(Net start, Factors factors = {})
      : NetworkWeights(std::make_shared<Net>(std::move(start)), std::move(factors)) {}

  const Net& network() const { return static_cast<const Net&>(*any_network()); }
  std::shared_ptr<const Net> shared_network() const {
    return std::static_pointer_cast<const Net>(any_network());
  }
};

}  // namespace drop7
