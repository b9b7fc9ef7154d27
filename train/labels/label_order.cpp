#include "train/labels/label_order.h"

#include <algorithm>
#include <numeric>

#include "base/runtime/parallel.h"
#include "drop7/error.h"
#include "drop7/random.h"

namespace drop7 {

LabelOrder::LabelOrder(const LabelSet& set, std::uint64_t window_labels, std::uint32_t seed)
    : set_(set), seed_(seed) {
  if (set.to_learn() == 0) throw UserError("every game in these labels is held out: label more");
  if (set.blocks() > UINT32_MAX) throw UserError("a run takes at most 270 billion labels");
  const std::uint64_t blocks = std::max<std::uint64_t>(window_labels / LabelSet::kBlock, 1);
  windows_ = (set.blocks() + blocks - 1) / blocks;
}

void LabelOrder::load(int threads) {
  // Steps of a length that is prime to the count meet every block once.
  const auto blocks = static_cast<std::uint32_t>(set_.blocks());
  Mulberry32 of_epoch(mix(seed_) + mix(static_cast<std::uint32_t>(window_ / windows_)));
  const std::uint64_t start = below(blocks, of_epoch.next());
  std::uint64_t step = below(blocks, kGoldenStep + (of_epoch.next() >> 4));
  while (std::gcd(step, blocks) != 1) ++step;
  const std::uint64_t first = window_ % windows_ * blocks / windows_;
  const std::uint64_t end = (window_ % windows_ + 1) * blocks / windows_;

  labels_.resize((end - first) * LabelSet::kBlock);
  std::vector<std::size_t> counts(end - first);
  parallel_for(threads, counts.size(), [&](std::uint64_t i) {
    counts[i] =
        set_.read_block((start + (first + i) * step) % blocks,
                        std::span(labels_).subspan(i * LabelSet::kBlock).first<LabelSet::kBlock>());
  });
  order_.clear();
  Mulberry32 random(mix(of_epoch.next() + static_cast<std::uint32_t>(window_)));
  for (std::size_t i = 0; i < labels_.size(); ++i) {
    if (i % LabelSet::kBlock >= counts[i / LabelSet::kBlock]) continue;
    order_.push_back(static_cast<std::uint32_t>(i));
    std::swap(order_.back(),
              order_[below(static_cast<std::uint32_t>(order_.size()), random.next())]);
  }
  is_loaded_ = true;
}

void LabelOrder::draw(std::span<Label> labels, int threads) {
  if (!is_loaded_) load(threads);
  for (Label& label : labels) {
    while (drawn_ >= order_.size()) {
      ++window_;
      drawn_ = 0;
      load(threads);
    }
    label = labels_[order_[drawn_++]];
  }
}

void LabelOrder::write_state(ByteSink& out) const {
  out.write(window_);
  out.write(drawn_);
}

void LabelOrder::read_state(ByteSource& in) {
  window_ = in.read<std::uint64_t>();
  drawn_ = in.read<std::uint64_t>();
  is_loaded_ = false;
}

}  // namespace drop7
