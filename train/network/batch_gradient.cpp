#include "train/network/batch_gradient.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/runtime/parallel.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

int lane_size_of(int batch) {
  if (batch <= 0 || batch > kMostBatch || batch % kBatchLanes != 0) {
    throw UserError(fmt::format("the batch must be a multiple of {} up to {}, not {}", kBatchLanes,
                                kMostBatch, batch));
  }
  return batch / kBatchLanes;
}

}  // namespace

BatchGradient::BatchGradient(const HeadLayout& layout, int batch)
    : layout_(layout), lane_size_(lane_size_of(batch)), lanes_(kBatchLanes) {}

void BatchGradient::step(NetworkWeights& weights, const Rates& rates, std::uint64_t step,
                         int threads, const std::function<void(int lane)>& gather) {
  parallel_for(threads, kBatchLanes, [&](std::uint64_t index) {
    Lane& lane = lanes_[index];
    lane.samples = 0;
    lane.head.assign(layout_.size(), 0.0F);
    for (auto& reads : lane.reads) reads.clear();
    gather(static_cast<int>(index));
  });
  const int head_parts = (layout_.size() + kHeadPartSize - 1) / kHeadPartSize;
  parallel_for(threads, kRowParts + head_parts, [&](std::uint64_t index) {
    const int part = static_cast<int>(index);
    if (part < kRowParts) {
      apply_rows(part, weights, rates);
    } else {
      apply_head(part - kRowParts, weights, rates, step);
    }
  });
  weights.revise();
}

// Packed without branches: which slots are used cannot be predicted.
std::span<const std::uint16_t> BatchGradient::used_slots(const FeatureSlots& slots,
                                                         std::array<std::uint16_t, kSlots>& room) {
  int count = 0;
  for (int slot = 0; slot < kSlots; ++slot) {
    room[count] = static_cast<std::uint16_t>(slot);
    count += static_cast<int>(slots[slot] != 0);
  }
  return std::span(room).first(count);
}

void BatchGradient::apply_rows(int part, NetworkWeights& weights, const Rates& rates) const {
  // A counting sort brings each row's uses together.
  constexpr int kRowsInPart = (1 << 16) / kRowParts;
  static_assert(kRowsInPart <= 1 << 9);
  std::array<std::uint32_t, kRowsInPart + 1> starts{};
  for (const Lane& lane : lanes_) {
    for (const RowRead read : lane.reads[part]) ++starts[read.row + 1];
  }
  std::vector<int> rows;
  for (int row = 0; row < kRowsInPart; ++row) {
    if (starts[row + 1] != 0) rows.push_back(row);
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> uses(starts.back());
  auto ends = starts;
  for (const Lane& lane : lanes_) {
    for (const RowRead read : lane.reads[part]) uses[ends[read.row]++] = read.use;
  }

  alignas(64) std::array<float, kMostWidth> gradient;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const int row = rows[i];
    if (i + 1 < rows.size()) weights.prefetch_row(rows[i + 1] * kRowParts + part);
    const auto its_uses = std::span(uses).subspan(starts[row], ends[row] - starts[row]);
    sum_uses(its_uses, gradient.data());
    weights.update_row(row * kRowParts + part, gradient.data(), rates);
  }
}

void BatchGradient::apply_head(int part, NetworkWeights& weights, const Rates& rates,
                               std::uint64_t step) const {
  const int first = part * kHeadPartSize;
  const int count = std::min(kHeadPartSize, layout_.size() - first);
  std::array<float, kHeadPartSize> gradient{};
  for (const Lane& lane : lanes_) {
    for (int i = 0; i < count; ++i) gradient[i] += lane.head[first + i];
  }
  weights.update_head(first, std::span(gradient).first(count), rates, step);
}

}  // namespace drop7
