#include "train/labels/label_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/runtime/parallel.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

constexpr std::size_t kMostHeldOut = 1 << 18;

}  // namespace

LabelSet::LabelSet(const std::vector<fs::path>& paths) {
  std::uint64_t blocks = 0;
  for (const fs::path& path : paths) {
    const LabelSummary& file = files_
                                   .emplace_back(path,
                                                 [&](std::span<const Label> labels) {
                                                   for (const Label& label : labels) take(label);
                                                 })
                                   .summary();
    for (std::size_t i = 0; i + 1 < files_.size(); ++i) {
      if (files_[i].summary().checksum == file.checksum)
        throw UserError(
            fmt::format("{} holds the same labels as {}", path.string(), paths[i].string()));
    }
    block_ends_.push_back(blocks += (file.labels + kBlock - 1) / kBlock);
  }
}

void LabelSet::take(const Label& label) {
  if (!is_held_out(label.seed)) {
    ++to_learn_;
    return;
  }
  if (all_held_out_++ % stride_ != 0) return;
  held_out_.push_back(label);
  if (held_out_.size() < kMostHeldOut) return;
  for (std::size_t i = 0; i < kMostHeldOut / 2; ++i) held_out_[i] = held_out_[2 * i];
  held_out_.resize(kMostHeldOut / 2);
  stride_ *= 2;
}

std::vector<LabelSummary> LabelSet::summaries() const {
  std::vector<LabelSummary> all(files_.size());
  std::ranges::transform(files_, all.begin(), &LabelFile::summary);
  return all;
}

std::size_t LabelSet::read_block(std::uint64_t block, std::span<Label, kBlock> room) const {
  const auto index = std::ranges::upper_bound(block_ends_, block) - block_ends_.begin();
  const LabelFile& file = files_[index];
  const std::uint64_t first = (block - (index == 0 ? 0 : block_ends_[index - 1])) * kBlock;
  const std::span<Label> labels =
      room.first(std::min<std::uint64_t>(kBlock, file.summary().labels - first));
  file.read(first, labels);
  const auto is_kept_out = [](const Label& label) { return is_held_out(label.seed); };
  return std::remove_if(labels.begin(), labels.end(), is_kept_out) - labels.begin();
}

std::optional<double> LabelSet::held_out_error(const ValueNetwork& network, int threads) const {
  if (held_out_.empty()) return std::nullopt;
  constexpr std::size_t kPart = 1024;
  std::vector<double> sums((held_out_.size() + kPart - 1) / kPart);
  parallel_for(threads, sums.size(), [&](std::uint64_t part) {
    const auto rest = std::span(held_out_).subspan(part * kPart);
    std::vector<Position> positions(std::min(kPart, rest.size()));
    for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = position_of(rest[i]);
    std::vector<double> values(positions.size());
    evaluate(network, positions, values);
    for (std::size_t i = 0; i < values.size(); ++i)
      sums[part] += std::abs(values[i] - rest[i].value);
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(held_out_.size());
}

}  // namespace drop7
