#include "train/value_gradient.h"

#include <algorithm>
#include <numeric>

#include "train/value_kernels.h"

namespace drop7 {

static_assert(kMostBatch * kRowUses <= 1 << 16);

BatchGradient::BatchGradient(const NetworkShape& shape, int batch)
    : layout_{shape},
      lane_size_(batch / kSelfPlayLanes),
      lanes_(kSelfPlayLanes),
      row_gradients_(std::size_t{kRowUses} * batch * shape.width) {}

void BatchGradient::gather(int lane, const ValueWeights& weights,
                           std::span<const ValueSample> samples) {
  Lane& share = lanes_[lane];
  share.head.assign(layout_.size(), 0.0F);
  for (auto& reads : share.reads) reads.clear();
  const auto read = [&](unsigned feature, int vector) {
    share.reads[feature % kRowParts].push_back(
        {static_cast<std::uint16_t>(feature / kRowParts), static_cast<std::uint16_t>(vector)});
  };
  const auto mirror = mirror_features();

  Activations activations;
  int first_vector = lane * lane_size_ * kRowUses;
  for (const ValueSample& sample : samples) {
    trace(*weights.network(), sample.position, activations);
    const int disc = sample.position.next_disc;
    const float error = value_with_disc(activations.outputs, disc) - sample.target;
    auto slopes = value_with_disc_slopes(disc);
    for (float& slope : slopes) slope *= error;
    backpropagate(weights, activations, slopes, share.head.data(),
                  &row_gradients_.span()[first_vector * layout_.shape.width]);

    // Packed without branches first: which slots are used cannot be predicted.
    FeatureSlots used;
    int count = 0;
    for (const Feature feature : activations.slots) {
      used[count] = feature;
      count += static_cast<int>(feature != 0);
    }
    for (const Feature feature : std::span(used).first(count)) {
      if (feature >= kFirstEvenFeature) {
        read(feature, first_vector + kOnBoth);
      } else {
        read(feature, first_vector + kOnBoard);
        read(mirror[feature], first_vector + kOnMirror);
      }
    }
    first_vector += kRowUses;
  }
}

int BatchGradient::parts() const {
  return kRowParts + (layout_.size() + kHeadPartSize - 1) / kHeadPartSize;
}

void BatchGradient::apply(int part, ValueWeights& weights, float rate, std::uint64_t step) const {
  if (part < kRowParts) {
    apply_rows(part, weights, rate);
  } else {
    apply_head(part - kRowParts, weights, rate / 2, step);
  }
}

void BatchGradient::apply_rows(int part, ValueWeights& weights, float rate) const {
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
    weights.update_row(row * kRowParts + part, gradient.data(), rate);
  }
}

void BatchGradient::apply_head(int part, ValueWeights& weights, float rate,
                               std::uint64_t step) const {
  const int first = part * kHeadPartSize;
  const int count = std::min(kHeadPartSize, layout_.size() - first);
  std::array<float, kHeadPartSize> gradient{};
  for (const Lane& lane : lanes_) {
    for (int i = 0; i < count; ++i) gradient[i] += lane.head[first + i];
  }
  weights.update_head(first, std::span(gradient).first(count), rate, step);
}

}  // namespace drop7
