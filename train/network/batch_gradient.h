#pragma once

// The gradient of one batch, gathered by slices and applied in parts. No slice or part shares
// anything that it writes, and sums run in slice order, so threads need no locks and cannot change
// the result. Each kind of network adds its samples in its own way.

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "nnue/network.h"
#include "train/network/factor_gradient.h"
#include "train/network/weights.h"

namespace drop7 {

// A batch is split into this many slices whatever the thread count, so that any number of threads
// trains the same network.
constexpr int kBatchSlices = 128;
constexpr int kMostBatch = 16384;

class BatchGradient {
 public:
  // Throws UserError unless `batch` is a multiple of kBatchSlices, up to kMostBatch.
  BatchGradient(const HeadLayout& layout, int batch);
  virtual ~BatchGradient() = default;

  int slice_size() const { return slice_size_; }

  using SliceWork = std::function<void(int slice)>;

  // For each slice from `first` to `end`, calls `prepare`, if there is one, and later `learn`,
  // which adds at most slice_size() samples to it. The short tasks come last, so that threads end
  // together.
  void gather(int threads, const SliceWork& prepare, const SliceWork& learn, int first = 0,
              int end = kBatchSlices);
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

  struct alignas(64) Slice {
    int samples = 0;
    AlignedVector<float> head;
    // By part, once the slice is gathered, so that a part reads one run of each slice.
    std::vector<RowRead> reads;
    std::array<std::uint32_t, kRowParts + 1> starts{};
    std::atomic<bool> prepared = false;
  };

  // A slice's reads as they come, in a thread's own memory.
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
  Slice& slice_at(int slice) { return slices_[slice]; }
  // The number in the batch of the slice's next sample.
  int next_sample(int slice) { return slice * slice_size_ + slices_[slice].samples++; }
  // The slots that hold a feature.
  static std::span<const std::uint16_t> used_slots(std::span<const Feature> slots,
                                                   std::array<std::uint16_t, kSlots>& room);
  // A row's gradient, from the uses that were noted for it, in their order.
  virtual void sum_uses(std::span<const std::uint32_t> uses, float* gradient) const = 0;

  const HeadLayout layout_;

 private:
  void sort_reads(Slice& slice) const;
  // Returns the number of uses that it summed.
  std::size_t sum_features(int part, const NetworkWeights* to_prefetch, const VisitRow& visit);
  void sum_factors(int part, const NetworkWeights& weights, const VisitRow& visit) const;
  void sum_head(int first, std::span<float> gradient) const;

  int slice_size_;
  std::span<Slice> gathered_;
  std::array<std::size_t, kRowParts> last_uses_{};
  std::vector<Slice> slices_;
  std::optional<FactorGradient> of_factors_;
};

}  // namespace drop7
