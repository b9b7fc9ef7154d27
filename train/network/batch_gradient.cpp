#include "train/network/batch_gradient.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <thread>

#include "base/runtime/parallel.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

constexpr int kHeadPartSize = 256;

int slice_size_of(int batch) {
  if (batch <= 0 || batch > kMostBatch || batch % kBatchSlices != 0) {
    throw UserError(fmt::format("the batch must be a multiple of {} up to {}, not {}", kBatchSlices,
                                kMostBatch, batch));
  }
  return batch / kBatchSlices;
}

}  // namespace

BatchGradient::BatchGradient(const HeadLayout& layout, int batch)
    : layout_(layout), slice_size_(slice_size_of(batch)), slices_(kBatchSlices) {}

BatchGradient::NotedReads& BatchGradient::noted_reads() {
  thread_local NotedReads noted;
  return noted;
}

void BatchGradient::gather(int threads, const SliceWork& prepare, const SliceWork& learn, int first,
                           int end) {
  gathered_ = std::span(slices_).subspan(first, end - first);
  const std::size_t preparations = prepare ? gathered_.size() : 0;
  parallel_for(threads, preparations + gathered_.size(), [&](std::uint64_t task) {
    const int index = first + static_cast<int>(task % gathered_.size());
    Slice& slice = slices_[index];
    if (task < preparations) {
      // Set even after a failure, or the slice's other task would wait for ever.
      const std::unique_ptr<Slice, void (*)(Slice*)> mark(
          &slice, [](Slice* done) { done->prepared = true; });
      return prepare(index);
    }
    while (prepare && !slice.prepared.exchange(false)) std::this_thread::yield();
    slice.samples = 0;
    slice.head.assign(layout_.size(), 0.0F);
    NotedReads& noted = noted_reads();
    noted.reads.resize(std::size_t{2} * kSlots * slice_size_ + 1);
    noted.count = 0;
    learn(index);
    sort_reads(slice);
  });
}

void BatchGradient::sort_reads(Slice& slice) const {
  const auto reads = std::span(noted_reads().reads).first(noted_reads().count);
  std::array<std::uint32_t, kRowParts + 1> places{};
  for (const auto [feature, use] : reads) ++places[feature % kRowParts + 1];
  std::partial_sum(places.begin(), places.end(), places.begin());
  slice.starts = places;
  slice.reads.resize(std::max(slice.reads.size(), reads.size() + 1));
  for (const auto [feature, use] : reads)
    slice.reads[places[feature % kRowParts]++] = {feature / kRowParts, use};
}

void BatchGradient::apply(NetworkWeights& weights, const Rates& rates, std::uint64_t step,
                          int threads) {
  sum(
      weights, /*prefetches=*/true, threads,
      [&](int row, const float* gradient) { weights.update_row(row, gradient, rates); },
      [&](int first, std::span<const float> gradient) {
        weights.update_head(first, gradient, rates, step);
      });
  weights.add_in_factors(threads);
}

void BatchGradient::sum(const NetworkWeights& weights, bool prefetches, int threads,
                        const VisitRow& visit_row, const VisitHead& visit_head) {
  if (!of_factors_ && weights.factors().count() != 0) of_factors_.emplace(weights);
  // The commonest features make some parts several times the size of others, and those go first.
  std::array<int, kRowParts> order;
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](int part) { return last_uses_[part]; });
  const int head_parts = (layout_.size() + kHeadPartSize - 1) / kHeadPartSize;
  parallel_for(threads, kRowParts + head_parts, [&](std::uint64_t index) {
    const int part = index < kRowParts ? order[index] : static_cast<int>(index);
    if (part < kRowParts) {
      last_uses_[part] = sum_features(part, prefetches ? &weights : nullptr, visit_row);
      return;
    }
    const int first = (part - kRowParts) * kHeadPartSize;
    std::array<float, kHeadPartSize> room;
    const auto gradient = std::span(room).first(std::min(kHeadPartSize, layout_.size() - first));
    sum_head(first, gradient);
    visit_head(first, gradient);
  });
  if (!of_factors_) return;
  parallel_for(threads, kRowParts, [&](std::uint64_t part) {
    sum_factors(static_cast<int>(part), weights, visit_row);
  });
}

// Packed without branches: which slots are used cannot be predicted.
std::span<const std::uint16_t> BatchGradient::used_slots(std::span<const Feature> slots,
                                                         std::array<std::uint16_t, kSlots>& room) {
  int count = 0;
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    room[count] = static_cast<std::uint16_t>(slot);
    count += static_cast<int>(slots[slot] != 0);
  }
  return std::span(room).first(count);
}

std::size_t BatchGradient::sum_features(int part, const NetworkWeights* to_prefetch,
                                        const VisitRow& visit) {
  // Other threads wrote the slices, so each is read once, and all are asked for at the start.
  thread_local std::vector<RowRead> reads;
  reads.clear();
  for (const Slice& slice : gathered_) __builtin_prefetch(&slice.reads[slice.starts[part]]);
  for (const Slice& slice : gathered_)
    reads.insert(reads.end(), &slice.reads[slice.starts[part]],
                 &slice.reads[slice.starts[part + 1]]);

  // A counting sort brings each row's uses together.
  std::array<std::uint32_t, kRowsInPart + 1> starts{};
  static_assert(kRowsInPart <= 1 << 9);
  for (const RowRead read : reads) ++starts[read.row + 1];
  std::array<int, kRowsInPart> rows;
  int count = 0;
  for (int row = 0; row < kRowsInPart; ++row) {
    if (starts[row + 1] != 0) rows[count++] = row;
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  thread_local std::vector<std::uint32_t> uses;
  uses.resize(reads.size());
  auto ends = starts;
  for (const RowRead read : reads) uses[ends[read.row]++] = read.use;

  alignas(64) std::array<float, kMostWidth> room;
  if (of_factors_) of_factors_->forget(part);
  for (int i = 0; i < count; ++i) {
    const int row = rows[i];
    const int feature = row * kRowParts + part;
    if (to_prefetch != nullptr && i + 1 < count)
      to_prefetch->prefetch_row(rows[i + 1] * kRowParts + part);
    float* gradient = of_factors_ ? of_factors_->room_for(feature) : room.data();
    sum_uses(std::span(uses).subspan(starts[row], ends[row] - starts[row]), gradient);
    visit(feature, gradient);
  }
  return reads.size();
}

void BatchGradient::sum_factors(int part, const NetworkWeights& weights,
                                const VisitRow& visit) const {
  alignas(64) std::array<float, kMostWidth> gradient;
  for (int row = part; row < weights.rows(); row += kRowParts) {
    if (row < weights.features()) continue;
    if (of_factors_->sum(weights.factors().holders(row - weights.features()), gradient.data()))
      visit(row, gradient.data());
  }
}

void BatchGradient::sum_head(int first, std::span<float> gradient) const {
  std::ranges::fill(gradient, 0.0F);
  for (const Slice& slice : gathered_) {
    for (std::size_t i = 0; i < gradient.size(); ++i) gradient[i] += slice.head[first + i];
  }
}

}  // namespace drop7
