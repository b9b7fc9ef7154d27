#include "train/network/rank_gradient.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/runtime/parallel.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

static_assert(kRowParts == kBatchSlices);

template <class Number>
void append(std::string& bytes, std::span<const Number> numbers) {
  bytes += text_of(std::as_bytes(numbers));
}

void append(std::string& bytes, std::int32_t number) {
  append(bytes, std::span<const std::int32_t>(&number, 1));
}

std::string_view take(std::string_view& bytes, std::size_t size) {
  const std::string_view front = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return front;
}

std::int32_t number_at(std::string_view bytes) {
  std::int32_t number = 0;
  std::memcpy(&number, bytes.data(), sizeof number);
  return number;
}

// Bytes that follow their length.
std::string_view take_counted(std::string_view& bytes) {
  return take(bytes, number_at(take(bytes, sizeof(std::int32_t))));
}

void add_floats(std::string_view bytes, std::span<float> sum) {
  for (std::size_t i = 0; i < sum.size(); ++i) {
    float number = 0;
    std::memcpy(&number, bytes.data() + i * sizeof number, sizeof number);
    sum[i] += number;
  }
}

}  // namespace

RankGradient::RankGradient(Ranks& ranks) : ranks_(ranks), exchange_(ranks), parts_(kRowParts) {
  if (ranks.count() > kBatchSlices)
    throw UserError(fmt::format("a network trains on at most {} ranks", kBatchSlices));
}

void RankGradient::apply(BatchGradient& gradient, NetworkWeights& weights, const Rates& rates,
                         std::uint64_t step, int threads, const Meanwhile& meanwhile) {
  const auto overlap = [&](int half) {
    meanwhile(half, [&] { exchange_.poll(); });
    exchange_.finish();
  };
  send_gradients(gradient, weights, threads);
  overlap(0);
  update(weights, rates, step, threads);

  sent_.clear();

  for (int part = first_of(ranks_.rank()); part < first_of(ranks_.rank() + 1); ++part)
    sent_ += parts_[part];
  exchange_.begin_to_all(sent_);
  overlap(1);
  take_rows(weights);
  weights.add_in_factors(threads);
}

// Each rank gets the head's gradient, and then each of its parts after its length.
void RankGradient::send_gradients(BatchGradient& gradient, const NetworkWeights& weights,
                                  int threads) {
  head_.resize(weights.layout().size());
  for (std::string& part : parts_) part.clear();
  gradient.sum(
      weights, /*prefetches=*/false, threads,
      [&](int row, const float* sum) {
        append(parts_[row % kRowParts], row);
        append(parts_[row % kRowParts], std::span(sum, weights.layout().shape.width));
      },
      [&](int first, std::span<const float> sum) { std::ranges::copy(sum, &head_[first]); });
  sent_.clear();
  std::vector<int> sizes;
  for (int rank = 0; rank < ranks_.count(); ++rank) {
    const std::size_t start = sent_.size();
    append<float>(sent_, head_);
    for (int part = first_of(rank); part < first_of(rank + 1); ++part) {
      append(sent_, static_cast<std::int32_t>(parts_[part].size()));
      sent_ += parts_[part];
    }
    sizes.push_back(static_cast<int>(sent_.size() - start));
  }
  exchange_.begin_to_each(sent_, std::move(sizes));
}

void RankGradient::update(NetworkWeights& weights, const Rates& rates, std::uint64_t step,
                          int threads) {
  const int first = first_of(ranks_.rank());
  std::vector<std::vector<std::string_view>> arrived(first_of(ranks_.rank() + 1) - first);
  std::ranges::fill(head_, 0.0F);
  for (int rank = 0; rank < ranks_.count(); ++rank) {
    std::string_view bytes = exchange_.from(rank);
    add_floats(take(bytes, head_.size() * sizeof(float)), head_);
    for (auto& part : arrived) part.push_back(take_counted(bytes));
  }
  parallel_for(threads, 1 + arrived.size(), [&](std::uint64_t task) {
    if (task == 0) return weights.update_head(0, head_, rates, step);
    update_part(first + static_cast<int>(task) - 1, arrived[task - 1], weights, rates);
  });
  weights.revise();
}

// Merges the ranks' rows by number, adding in rank order, and leaves the new weights in parts_.
void RankGradient::update_part(int part, std::vector<std::string_view> arrived,
                               NetworkWeights& weights, const Rates& rates) {
  const auto least_row = [&] {
    std::int32_t least = INT32_MAX;
    for (const std::string_view rows : arrived)
      least = rows.empty() ? least : std::min(least, number_at(rows));
    return least;
  };
  std::vector<float> sum(weights.layout().shape.width);
  parts_[part].clear();
  for (std::int32_t row = least_row(), next = 0; row != INT32_MAX; row = next) {
    std::ranges::fill(sum, 0.0F);
    for (std::string_view& rows : arrived) {
      if (rows.empty() || number_at(rows) != row) continue;
      take(rows, sizeof row);
      add_floats(take(rows, sum.size() * sizeof(float)), sum);
    }
    next = least_row();
    if (next != INT32_MAX) weights.prefetch_row(next);
    weights.update_row(row, sum.data(), rates);
    append(parts_[part], row);
    append<std::int16_t>(parts_[part], weights.rounded_row(row));
  }
}

void RankGradient::take_rows(NetworkWeights& weights) {
  for (int rank = 0; rank < ranks_.count(); ++rank) {
    std::string_view bytes = exchange_.from(rank);

    while (rank != ranks_.rank() && !bytes.empty()) {
      const int row = number_at(take(bytes, sizeof(std::int32_t)));
      weights.take_rounded_row(row, bytes_of(take(bytes, weights.rounded_row(row).size_bytes())));
    }
  }
}

void RankGradient::write_state(const NetworkWeights& weights, ByteSink& out) const {
  for (int part = first_of(ranks_.rank()); part < first_of(ranks_.rank() + 1); ++part) {
    for (int row = part; row < weights.rows(); row += kRowParts) weights.write_row_state(row, out);
  }
}

void RankGradient::read_state(int rank, NetworkWeights& weights, ByteSource& in) const {
  for (int part = first_of(rank); part < first_of(rank + 1); ++part) {
    for (int row = part; row < weights.rows(); row += kRowParts) weights.read_row_state(row, in);
  }
}

}  // namespace drop7
