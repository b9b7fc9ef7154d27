#pragma once

// The gradient of one batch, gathered by lanes and applied in parts. No lane or part shares
// anything that it writes, and sums run in lane order, so threads need no locks and cannot change
// the result. Each kind of network adds its samples in its own way.

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "nnue/activations.h"
#include "train/network/weights.h"

namespace drop7 {

// A batch is split into this many lanes whatever the thread count, so that any number of threads
// trains the same network.
constexpr int kBatchLanes = 128;
constexpr int kMostBatch = 16384;

class BatchGradient {
 public:
  // Throws UserError unless `batch` is a multiple of kBatchLanes, up to kMostBatch.
  BatchGradient(const HeadLayout& layout, int batch);
  virtual ~BatchGradient() = default;

  int lane_size() const { return lane_size_; }

  // One step, spread over the threads. `gather` is called for each lane, and adds at most
  // lane_size() samples to it. `step` counts from 1.
  void step(NetworkWeights& weights, const Rates& rates, std::uint64_t step, int threads,
            const std::function<void(int lane)>& gather);

 protected:
  static constexpr int kRowParts = 128;  // part p holds the features p, p + kRowParts, …
  static constexpr int kHeadPartSize = 256;

  struct RowRead {
    std::uint32_t row : 9;   // within its part
    std::uint32_t use : 23;  // for sum_uses()
  };
  struct alignas(64) Lane {
    int samples = 0;
    AlignedVector<float> head;
    std::array<std::vector<RowRead>, kRowParts> reads;
  };

  static void note_read(Lane& lane, unsigned feature, std::uint32_t use) {
    lane.reads[feature % kRowParts].push_back({feature / kRowParts, use});
  }
  Lane& lane_at(int lane) { return lanes_[lane]; }
  // The number in the batch of the lane's next sample.
  int next_sample(int lane) { return lane * lane_size_ + lanes_[lane].samples++; }
  // The slots that hold a feature.
  static std::span<const std::uint16_t> used_slots(const FeatureSlots& slots,
                                                   std::array<std::uint16_t, kSlots>& room);
  // A row's gradient, from the uses that were noted for it, in their order.
  virtual void sum_uses(std::span<const std::uint32_t> uses, float* gradient) const = 0;

  const HeadLayout layout_;

 private:
  void apply_rows(int part, NetworkWeights& weights, const Rates& rates) const;
  void apply_head(int part, NetworkWeights& weights, const Rates& rates, std::uint64_t step) const;

  int lane_size_;
  std::vector<Lane> lanes_;
};

}  // namespace drop7
