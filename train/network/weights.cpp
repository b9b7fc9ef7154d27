#include "train/network/weights.h"

#include <algorithm>
#include <cmath>

#include "base/runtime/parallel.h"
#include "drop7/error.h"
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

// For each part of the head that lies partly from `first` to `end`, calls visit(the part, where
// that overlap begins and ends, a function from such an index to its integer weight).
template <class Visit>
void visit_head(const Network& network, std::span<const HeadPart> parts, int first, int end,
                const Visit& visit) {
  const int width = network.shape().width;
  int start = 0;
  for (const HeadPart& part : parts) {
    const auto visit_overlap = [&](auto weights) {
      const int stop = start + static_cast<int>(weights.size());
      const auto integer = [&](int index) -> auto& {
        const int i = index - start;
        return weights[part.role == HeadPart::kHidden ? network.hidden_index(i / width, i % width)
                                                      : i];
      };
      if (first < stop && start < end)
        visit(part, std::max(first, start), std::min(end, stop), integer);
      start = stop;
    };
    std::visit(visit_overlap, part.weights);
  }
}

void read_finite(ByteSource& in, std::span<float> numbers) {
  in.read_exactly(std::as_writable_bytes(numbers));
  if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
    throw UserError(in.name() + " holds an optimiser state that is not finite");
  }
}

}  // namespace

NetworkWeights::NetworkWeights(std::shared_ptr<Network> network, Factors factors)
    : network_(std::move(network)),
      factors_(std::move(factors)),
      features_(network_->features()),
      layout_(network_->layout()),
      parts_(network_->head_parts()),
      rows_(std::size_t{3} * rows() * layout_.shape.width),
      terms_(factors_.count() == 0 ? 0 : std::size_t{1} * rows() * layout_.shape.width),
      row_steps_(kRowParts * (kRowsInPart + factors_.count() / kRowParts + 1)),
      head_(layout_.size()),
      head_moments_{head_, head_} {
  for (int feature = 0; feature < network_->features(); ++feature) {
    std::ranges::transform(network_->row(feature), row_state(feature).begin(),
                           [](float weight) { return weight / kActivationScale; });
  }
  visit_head(*network_, parts_, 0, layout_.size(),
             [&](const HeadPart& part, int from, int to, const auto& integer) {
               for (int i = from; i < to; ++i)
                 head_[i] = static_cast<float>(integer(i)) / static_cast<float>(part.scale);
             });
}

std::span<float> NetworkWeights::row_state(int row) {
  const std::size_t size = std::size_t{3} * layout_.shape.width;
  return rows_.span().subspan(row * size, size);
}

std::span<const float> NetworkWeights::row_state(int row) const {
  return const_cast<NetworkWeights*>(this)->row_state(row);
}

void NetworkWeights::prefetch_row(int row) const {
  const auto state = row_state(row);
  for (std::size_t i = 0; i < state.size(); i += 16) __builtin_prefetch(&state[i], 1);
}

void NetworkWeights::update_row(int row, const float* gradient, const Rates& rates) {
  const int width = layout_.shape.width;
  float* weights = row_state(row).data();
  std::uint32_t& steps = row_steps_[steps_index(row)];
  steps = std::min(steps + 1, kWarmSteps);
  const float rate = row < features_ ? rates.rows : rates.factors;
  adam_step({weights, weights + width, weights + 2 * width}, gradient, width,
            rate * bias_correction(steps), 1 - rate * rates.decay);
  round_row(weights, rounded_row(row));
}

std::span<std::int16_t> NetworkWeights::rounded_row(int row) {
  if (factors_.count() == 0) return network_->row(row);
  return terms_.span().subspan(std::size_t{1} * row * layout_.shape.width, layout_.shape.width);
}

void NetworkWeights::take_rounded_row(int row, Bytes weights) {
  std::ranges::copy(weights, std::as_writable_bytes(rounded_row(row)).begin());
  std::uint32_t& steps = row_steps_[steps_index(row)];
  steps = std::max(steps, 1U);
}

// A feature that has never been seen keeps its row, so that those which cannot occur stay empty.
void NetworkWeights::add_in_factors(int threads) {
  constexpr int kBlock = 256;
  const int blocks = factors_.count() == 0 ? 0 : features_ / kBlock + 1;
  parallel_for(threads, blocks, [&](std::uint64_t block) {
    const int first = static_cast<int>(block) * kBlock;
    for (int row = first; row < std::min(first + kBlock, features_); ++row) {
      if (row_steps_[steps_index(row)] == 0) continue;
      add_rows(rounded_row(row).data(), rounded_row(features_).data(), factors_.of(row),
               network_->row(row));
    }
  });
  revise();
}

void NetworkWeights::update_head(int first, std::span<const float> gradient, const Rates& rates,
                                 std::uint64_t step) {
  const int end = first + static_cast<int>(gradient.size());
  visit_head(*network_, parts_, first, end,
             [&](const HeadPart& part, int from, int to, const auto& integer) {
               const float rate = part.role == HeadPart::kMixing ? rates.mix : rates.head;
               adam_step({&head_[from], &head_moments_[0][from], &head_moments_[1][from]},
                         &gradient[from - first], to - from, rate * bias_correction(step),
                         1 - rate * rates.decay);
               const auto scale = static_cast<float>(part.scale);
               const float most = static_cast<float>(part.most) / scale;
               for (int i = from; i < to; ++i) {
                 head_[i] = std::clamp(head_[i], -most, most);
                 integer(i) = static_cast<std::remove_reference_t<decltype(integer(i))>>(
                     std::lrint(head_[i] * scale));
               }
             });
}

void NetworkWeights::write_row_state(int row, ByteSink& out) const {
  const std::uint32_t steps = row_steps_[steps_index(row)];
  out.write(steps);
  if (steps != 0) out.write_bytes(std::as_bytes(row_state(row)));
}

void NetworkWeights::read_row_state(int row, ByteSource& in) {
  const std::uint32_t steps = std::min(in.read<std::uint32_t>(), kWarmSteps);
  row_steps_[steps_index(row)] = steps;
  if (steps == 0) return;
  read_finite(in, row_state(row));
  if (factors_.count() != 0) round_row(row_state(row).data(), rounded_row(row));
}

void NetworkWeights::write_state(ByteSink& out) const {
  for (int row = 1; row < rows(); ++row) write_row_state(row, out);
  out.write_bytes(std::as_bytes(std::span(head_)));
  for (const auto& moments : head_moments_) out.write_bytes(std::as_bytes(std::span(moments)));
}

void NetworkWeights::read_state(ByteSource& in) {
  for (int row = 1; row < rows(); ++row) read_row_state(row, in);
  read_finite(in, head_);
  for (auto& moments : head_moments_) read_finite(in, moments);
}

}  // namespace drop7
