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

struct Rates {
  float rows = 0;
  float head = 0;
  float decay = 0;  // of every weight that is stepped, as a share of its rate
  float mix = 0;
};

// Rows are updated in parts, by one thread or rank each. Part p holds the features p, p +
// kRowParts, …
constexpr int kRowParts = 128;
constexpr int kRowsInPart = (1 << 16) / kRowParts;

// Calls that update different rows, or different parts of the head, may run at once.
class NetworkWeights {
 public:
  // Starts from the network's weights, with a fresh optimiser.
  explicit NetworkWeights(std::shared_ptr<Network> network);

  // Call it after each round of updates.
  void revise() { network_->revise(); }
  const HeadLayout& layout() const { return layout_; }
  std::span<const float> head() const { return head_; }

  // One step of AdamW. A row is stepped only when it has a gradient.
  void update_row(int feature, const float* gradient, const Rates& rates);
  // The same for the head's weights from `first` on. `step` counts from 1.
  void update_head(int first, std::span<const float> gradient, const Rates& rates,
                   std::uint64_t step);
  void prefetch_row(int feature) const;

  // For another rank's updates.
  std::span<std::int16_t> integer_row(int feature) { return network_->row(feature); }
  int features() const { return network_->features(); }
  void write_row_state(int feature, ByteSink& out) const;
  void read_row_state(int feature, ByteSource& in);

  void write_state(ByteSink& out) const;
  // Takes up the state that goes with this network.
  void read_state(ByteSource& in);

 protected:
  const std::shared_ptr<Network>& any_network() const { return network_; }

 private:
  // A row's weights, then Adam's two moments of each.
  std::span<float> row_state(int feature);
  std::span<const float> row_state(int feature) const;

  // A part's counts lie together, so that no two threads write one cache line.
  static int steps_index(int feature) {
    return feature % kRowParts * kRowsInPart + feature / kRowParts;
  }

  std::shared_ptr<Network> network_;
  HeadLayout layout_;
  std::vector<HeadPart> parts_;
  LargeArray<float> rows_;
  std::vector<std::uint32_t> row_steps_;
  AlignedVector<float> head_;
  std::array<AlignedVector<float>, 2> head_moments_;
};

template <class Net>
class WeightsOf : public NetworkWeights {
 public:
  explicit WeightsOf(Net start) : NetworkWeights(std::make_shared<Net>(std::move(start))) {}

  const Net& network() const { return static_cast<const Net&>(*any_network()); }
  std::shared_ptr<const Net> shared_network() const {
    return std::static_pointer_cast<const Net>(any_network());
  }
};

}  // namespace drop7
