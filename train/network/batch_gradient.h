#pragma once

// The gradient of one batch, gathered by lanes and applied in parts. No lane or part shares
// anything that it writes, and sums run in lane order, so threads need no locks and cannot change
// the result. Each kind of network adds its samples in its own way.

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "nnue/activations.h"
#include "train/network/trait_gradient.h"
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

  using LaneWork = std::function<void(int lane)>;

  // For each lane from `first` to `end`, calls `prepare`, if there is one, and later `learn`, which
  // adds at most lane_size() samples to it. The short tasks come last, so that threads end
  // together.
  void gather(int threads, const LaneWork& prepare, const LaneWork& learn, int first = 0,
              int end = kBatchLanes);
  // `step` counts from 1.
  void apply(NetworkWeights& weights, const Rates& rates, std::uint64_t step, int threads);

  // What apply() is made of: it visits each row that has a gradient, and the head in pieces. A
  // part's rows come in rising order on one thread at a time. If `prefetches`, the state of each is
  // fetched ahead of its visit.
  using VisitRow = std::function<void(int row, const float* gradient)>;
  using VisitHead = std::function<void(int first, std::span<const float> gradient)>;
  void sum(const NetworkWeights& weights, bool prefetches, int threads, const VisitRow& visit_row,
           const VisitHead& visit_head);

 protected:
  struct RowRead {
    std::uint32_t row : 9;   // within its part
    std::uint32_t use : 23;  // for sum_uses()
  };

  struct alignas(64) Lane {
    int samples = 0;
    AlignedVector<float> head;
    // By part, once the lane is gathered, so that a part reads one run of each lane.
    std::vector<RowRead> reads;
    std::array<std::uint32_t, kRowParts + 1> starts{};
    std::atomic<bool> prepared = false;
  };

  // A lane's reads as they come, in a thread's own memory.
  struct NotedReads {
    struct Read {
      std::uint32_t feature;
      std::uint32_t use;
    };
    std::vector<Read> reads;
    std::size_t count = 0;

    // Without a branch, since `wanted` cannot be foreseen.
    void add(unsigned feature, std::uint32_t use, bool wanted = true) {
      reads[count] = {feature, use};
      count += wanted ? 1 : 0;
    }
  };
  static NotedReads& noted_reads();
  Lane& lane_at(int lane) { return lanes_[lane]; }
  // The number in the batch of the lane's next sample.
  int next_sample(int lane) { return lane * lane_size_ + lanes_[lane].samples++; }
  // The slots that hold a feature.
  static std::span<const std::uint16_t> used_slots(std::span<const Feature> slots,
                                                   std::array<std::uint16_t, kSlots>& room);
  // A row's gradient, from the uses that were noted for it, in their order.
  virtual void sum_uses(std::span<const std::uint32_t> uses, float* gradient) const = 0;

  const HeadLayout layout_;

 private:
  void sort_reads(Lane& lane) const;
  // Returns the number of uses that it summed.
  std::size_t sum_features(int part, const NetworkWeights* to_prefetch, const VisitRow& visit);
  void sum_traits(int part, const NetworkWeights& weights, const VisitRow& visit) const;
  void sum_head(int first, std::span<float> gradient) const;

  int lane_size_;
  std::span<Lane> gathered_;
  std::array<std::size_t, kRowParts> last_uses_{};
  std::vector<Lane> lanes_;
  std::optional<TraitGradient> of_traits_;
};

}  // namespace drop7
