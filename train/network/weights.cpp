#include "train/network/weights.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "drop7/error.h"
#include "drop7/random.h"
#include "train/network/kernels.h"

namespace drop7 {
namespace {

constexpr std::uint32_t kWarmSteps = 8192;  // past this, Adam's bias corrections are all but 1

// Adam's step size, over the learning rate. Products, where pow() might differ between libraries.
float bias_correction(std::uint64_t step) {
  static const std::vector<float> corrections = [] {
    std::vector<float> table(kWarmSteps + 1);
    double first = 1;
    double second = 1;
    for (std::uint32_t i = 1; i <= kWarmSteps; ++i) {
      first *= kFirstMomentDecay;
      second *= kSecondMomentDecay;
      table[i] = static_cast<float>(std::sqrt(1 - second) / (1 - first));
    }
    return table;
  }();
  return corrections[std::min<std::uint64_t>(step, kWarmSteps)];
}

// Calls visit(the integer for the head's weight `index`, its scale, its limit).
template <class Visit>
void visit_head(Network& network, const HeadLayout& layout, int index, Visit visit) {
  const NetworkShape& shape = layout.shape;
  if (index >= layout.mix_weights(0)) {
    visit(network.mix_weights[index - layout.mix_weights(0)], kMixScale, kMostMixWeight);
  } else if (index >= layout.output_bias(0)) {
    visit(network.output_bias[index - layout.output_bias(0)], kOutputScale, kMostBias);
  } else if (index >= layout.output_weights(0)) {
    visit(network.output_weights[index - layout.output_weights(0)], kOutputWeightScale,
          kMostOutputWeight);
  } else if (index >= layout.hidden_bias(0)) {
    visit(network.hidden_bias[index - layout.hidden_bias(0)], kActivationScale, kMostBias);
  } else {
    auto& weights =
        index < layout.difference_weights(0) ? network.sum_weights : network.difference_weights;
    visit(weights[network.hidden_index(index / shape.width % shape.pairs, index % shape.width)],
          kHiddenScale, shape.most_hidden_weight());
  }
}

void read_finite(ByteSource& in, std::span<float> numbers) {
  in.read_exactly(std::as_writable_bytes(numbers));
  if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
    throw UserError(in.name() + " holds an optimiser state that is not finite");
  }
}

}  // namespace

NetworkWeights::NetworkWeights(Network network)
    : network_(std::make_shared<Network>(std::move(network))),
      layout_{network_->shape()},
      rows_(std::size_t{3} * layout_.shape.features() * layout_.shape.width),
      row_steps_(layout_.shape.features()),
      head_(layout_.size()),
      head_moments_{head_, head_} {
  for (int feature = 0; feature < layout_.shape.features(); ++feature) {
    std::ranges::transform(network_->row(feature), row_state(feature).begin(),
                           [](float weight) { return weight / kActivationScale; });
  }
  for (int i = 0; i < layout_.size(); ++i) {
    visit_head(*network_, layout_, i, [&](auto weight, int scale, int /*most*/) {
      head_[i] = static_cast<float>(weight) / static_cast<float>(scale);
    });
  }
}

std::span<float> NetworkWeights::row_state(int feature) {
  const std::size_t size = std::size_t{3} * layout_.shape.width;
  return rows_.span().subspan(feature * size, size);
}

std::span<const float> NetworkWeights::row_state(int feature) const {
  return const_cast<NetworkWeights*>(this)->row_state(feature);
}

void NetworkWeights::prefetch_row(int feature) const {
  const auto state = row_state(feature);
  for (std::size_t i = 0; i < state.size(); i += 16) __builtin_prefetch(&state[i], 1);
}

void NetworkWeights::update_row(int feature, const float* gradient, const Rates& rates) {
  const int width = layout_.shape.width;
  float* weights = row_state(feature).data();
  row_steps_[feature] = std::min(row_steps_[feature] + 1, kWarmSteps);
  adam_step({weights, weights + width, weights + 2 * width}, gradient, width,
            rates.rows * bias_correction(row_steps_[feature]), 1 - rates.rows * rates.decay);
  round_row(weights, network_->row(feature));
}

void NetworkWeights::update_head(int first, std::span<const float> gradient, const Rates& rates,
                                 std::uint64_t step) {
  const int count = static_cast<int>(gradient.size());
  const auto step_between = [&](int from, int to, float rate) {
    if (from == to) return;
    adam_step({&head_[from], &head_moments_[0][from], &head_moments_[1][from]},
              &gradient[from - first], to - from, rate * bias_correction(step),
              1 - rate * rates.decay);
  };
  const int first_mixing = std::clamp(layout_.mix_weights(0), first, first + count);
  step_between(first, first_mixing, rates.head);
  step_between(first_mixing, first + count, rates.mix);
  for (int i = first; i < first + count; ++i) {
    visit_head(*network_, layout_, i, [&]<class Integer>(Integer& weight, float scale, float most) {
      head_[i] = std::clamp(head_[i], -most / scale, most / scale);
      weight = static_cast<Integer>(std::lrint(head_[i] * scale));
    });
  }
}

void NetworkWeights::write_state(ByteSink& out) const {
  for (int feature = 1; feature < layout_.shape.features(); ++feature) {
    out.write(row_steps_[feature]);
    if (row_steps_[feature] != 0) out.write_bytes(std::as_bytes(row_state(feature)));
  }
  out.write_bytes(std::as_bytes(std::span(head_)));
  for (const auto& moments : head_moments_) out.write_bytes(std::as_bytes(std::span(moments)));
}

void NetworkWeights::read_state(ByteSource& in) {
  for (int feature = 1; feature < layout_.shape.features(); ++feature) {
    row_steps_[feature] = std::min(in.read<std::uint32_t>(), kWarmSteps);
    if (row_steps_[feature] != 0) read_finite(in, row_state(feature));
  }
  read_finite(in, head_);
  for (auto& moments : head_moments_) read_finite(in, moments);
}

Network initial_network(const NetworkShape& shape, std::uint32_t seed) {
  Network network(shape);
  Mulberry32 random(seed);
  const auto scatter = [&](std::span<std::int16_t> weights, double reach) {
    const auto most = static_cast<int>(reach);
    for (auto& weight : weights) {
      weight =
          static_cast<std::int16_t>(static_cast<int>(below(2 * most + 1, random.next())) - most);
    }
  };
  const auto scatter_kind = [&](const auto& kind) {
    for (int f = kind.first; f < kind.end(); ++f) scatter(network.row(f), 0.02 * kActivationScale);
  };
  // Only common kinds start at random: a rare feature is better left at 0 until it is seen.
  if (shape.is_two_sided()) {
    scatter_kind(feature::kDisc);
    scatter_kind(feature::kColumn);
    std::ranges::fill(network.row(feature::kBias(0)), kActivationScale / 2);
    network.output_bias[0] = kOutputScale;  // an optimistic 20 rises
  } else {
    scatter_kind(survival_feature::kCell);
    std::ranges::fill(network.row(survival_feature::kBias(0)), kActivationScale / 2);
    network.output_bias[kLifetimeOutput] = 3 * kOutputScale;
  }
  scatter(network.sum_weights, kHiddenScale / std::sqrt(shape.width));
  scatter(network.difference_weights, kHiddenScale / std::sqrt(shape.width));
  std::ranges::fill(network.hidden_bias, kActivationScale / 8);
  for (int k = 0; k < shape.outputs(); ++k) {
    const int on_hidden = (k + 1) * shape.output_inputs() - shape.pairs;
    const bool minor = shape.is_two_sided() && k != 0;
    scatter(std::span(network.output_weights).subspan(on_hidden, shape.pairs),
            (minor ? 0.1 : 0.5) * kOutputWeightScale / std::sqrt(shape.pairs));
  }
  if (shape.is_two_sided()) {
    const auto mixing = [&](int input, int inputs = 1) {
      return std::span(network.mix_weights).subspan(input * shape.width, inputs * shape.width);
    };
    std::ranges::fill(mixing(kMixOwn), kMixScale / 2);
    scatter(mixing(kMixNear, kMixTotal - kMixNear), 0.25 * kMixScale);
    std::ranges::fill(mixing(kMixShared), kMixScale / 2);
  }
  network.revise();
  return network;
}

}  // namespace drop7
