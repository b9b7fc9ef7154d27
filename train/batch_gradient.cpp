#include "train/batch_gradient.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "drop7/error.h"
#include "store/parallel.h"
#include "train/network_kernels.h"

namespace drop7 {
namespace {

static_assert(kMostBatch * kRowUses <= 1 << 16);

int lane_size_of(int batch) {
  if (batch <= 0 || batch > kMostBatch || batch % kBatchLanes != 0) {
    throw UserError(fmt::format("the batch must be a multiple of {} up to {}, not {}", kBatchLanes,
                                kMostBatch, batch));
  }
  return batch / kBatchLanes;
}

}  // namespace

BatchGradient::BatchGradient(const NetworkShape& shape, int batch)
    : layout_{shape},
      lane_size_(lane_size_of(batch)),
      lanes_(kBatchLanes),
      row_gradients_(std::size_t{kRowUses} * batch * shape.width) {}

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
  weights.network()->revise();
}

void BatchGradient::add(int lane, const NetworkWeights& weights, const Activations& activations,
                        const Outputs& slopes) {
  Lane& share = lanes_[lane];
  const int first_vector = (lane * lane_size_ + share.samples++) * kRowUses;
  backpropagate(weights, activations, slopes, share.head.data(),
                &row_gradients_.span()[first_vector * layout_.shape.width]);

  // Packed without branches first: which slots are used cannot be predicted.
  FeatureSlots used;
  int count = 0;
  for (const Feature feature : activations.slots) {
    used[count] = feature;
    count += static_cast<int>(feature != 0);
  }
  const auto read = [&](unsigned feature, RowUse use) {
    share.reads[feature % kRowParts].push_back({static_cast<std::uint16_t>(feature / kRowParts),
                                                static_cast<std::uint16_t>(first_vector + use)});
  };
  const auto mirror = mirror_features();
  for (const Feature feature : std::span(used).first(count)) {
    if (!layout_.shape.is_two_sided()) {
      read(feature, kOnBoard);
    } else if (feature >= kFirstEvenFeature) {
      read(feature, kOnBoth);
    } else {
      read(feature, kOnBoard);
      read(mirror[feature], kOnMirror);
    }
  }
}

void BatchGradient::apply_rows(int part, NetworkWeights& weights, const Rates& rates) const {
  // A counting sort brings each row's vectors together.
  constexpr int kRowsInPart = kFeatureCount / kRowParts + 1;
  std::array<std::uint32_t, kRowsInPart + 1> starts{};
  for (const Lane& lane : lanes_) {
    for (const RowRead read : lane.reads[part]) ++starts[read.row + 1];
  }
  std::vector<int> rows;
  for (int row = 0; row < kRowsInPart; ++row) {
    if (starts[row + 1] != 0) rows.push_back(row);
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint16_t> vectors(starts.back());
  auto ends = starts;
  for (const Lane& lane : lanes_) {
    for (const RowRead read : lane.reads[part]) vectors[ends[read.row]++] = read.vector;
  }

  alignas(64) std::array<float, kMostWidth> gradient;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const int row = rows[i];
    if (i + 1 < rows.size()) weights.prefetch_row(rows[i + 1] * kRowParts + part);
    sum_vectors(row_gradients_.span().data(), layout_.shape.width,
                std::span(vectors).subspan(starts[row], ends[row] - starts[row]), gradient.data());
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
