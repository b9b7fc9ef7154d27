#pragma once

// The gradient of one batch, gathered by lanes and applied in parts. No lane or part shares
// anything that it writes, and sums run in lane order, so threads need no locks and cannot change
// the result.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "train/value_self_play.h"
#include "train/value_weights.h"

namespace drop7 {

class BatchGradient {
 public:
  BatchGradient(const NetworkShape& shape, int batch);

  // Sets a lane's share to the gradient of half the squared error over `samples`, of which there
  // are at most batch / kSelfPlayLanes.
  void gather(int lane, const ValueWeights& weights, std::span<const ValueSample> samples);

  // Once every lane is gathered, each part takes its own weights one step.
  int parts() const;
  void apply(int part, ValueWeights& weights, float rate, std::uint64_t step) const;

 private:
  static constexpr int kRowParts = 128;  // part p holds the features p, p + kRowParts, …
  static constexpr int kHeadPartSize = 256;

  struct RowRead {
    std::uint16_t row;     // within its part
    std::uint16_t vector;  // in row_gradients_
  };
  struct alignas(64) Lane {
    std::vector<float> head;
    std::array<std::vector<RowRead>, kRowParts> reads;
  };

  void apply_rows(int part, ValueWeights& weights, float rate) const;
  void apply_head(int part, ValueWeights& weights, float rate, std::uint64_t step) const;

  HeadLayout layout_;
  int lane_size_;
  std::vector<Lane> lanes_;
  LargeArray<float> row_gradients_;  // kRowUses vectors a sample
};

}  // namespace drop7
