#pragma once

// The gradient of one batch, gathered by lanes and applied in parts. No lane or part shares
// anything that it writes, and sums run in lane order, so threads need no locks and cannot change
// the result.

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "nnue/inference.h"
#include "train/network/line_kernels.h"
#include "train/network/weights.h"

namespace drop7 {

// A batch is split into this many lanes whatever the thread count, so that any number of threads
// trains the same network.
constexpr int kBatchLanes = 128;
constexpr int kMostBatch = 16384;

class BatchGradient {
 public:
  // Throws UserError unless `batch` is a multiple of kBatchLanes, up to kMostBatch.
  BatchGradient(const NetworkShape& shape, int batch);

  int lane_size() const { return lane_size_; }

  // One step, spread over the threads. `gather` is called for each lane, and adds at most
  // lane_size() samples to it. `step` counts from 1.
  void step(NetworkWeights& weights, const Rates& rates, std::uint64_t step, int threads,
            const std::function<void(int lane)>& gather);

  // A sample's forward pass, and the loss's slope in each of its outputs.
  void add(int lane, const NetworkWeights& weights, const Activations& activations,
           const Outputs& slopes);

 private:
  static constexpr int kRowParts = 128;  // part p holds the features p, p + kRowParts, …
  static constexpr int kHeadPartSize = 256;

  struct RowRead {
    std::uint32_t row : 9;   // within its part
    std::uint32_t use : 23;  // a vector in row_gradients_, or a line_use()
  };
  struct alignas(64) Lane {
    int samples = 0;
    AlignedVector<float> head;
    std::array<std::vector<RowRead>, kRowParts> reads;
  };

  static void note_read(Lane& lane, unsigned feature, std::uint32_t use) {
    lane.reads[feature % kRowParts].push_back({feature / kRowParts, use});
  }
  void add_two_sided(Lane& lane, int sample, const NetworkWeights& weights,
                     const Activations& activations, const Outputs& slopes);
  void add_one_sided(Lane& lane, int sample, const NetworkWeights& weights,
                     const Activations& activations, const Outputs& slopes);
  void apply_rows(int part, NetworkWeights& weights, const Rates& rates) const;
  void apply_head(int part, NetworkWeights& weights, const Rates& rates, std::uint64_t step) const;

  HeadLayout layout_;
  int lane_size_;
  std::vector<Lane> lanes_;
  LargeArray<float> row_gradients_;       // the survival network's: a vector a sample
  LargeArray<PackedSlopes> line_slopes_;  // the value network's
};

}  // namespace drop7
