#include "train/labels/label_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/runtime/parallel.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "drop7/random.h"
#include "search/record.h"

namespace drop7 {
namespace {

constexpr std::size_t kMostHeldOut = 1 << 18;

bool is_among(const std::vector<SeedRange>& ranges, std::uint32_t seed) {
  return std::ranges::any_of(ranges, [&](const SeedRange& range) {
    return range.overlaps({seed, 1});
  });
}

}  // namespace

std::vector<fs::path> label_files(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    const auto before = std::ssize(files);
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      if (to_lower(entry.path().extension().string()) == ".d7l") files.push_back(entry.path());
    }
    if (std::ssize(files) == before) throw UserError(path.string() + " holds no .d7l file");
    std::sort(files.begin() + before, files.end());
  }
  return files;
}

LabelSet::LabelSet(const std::vector<fs::path>& paths) {
  std::uint64_t count = 0;
  for (const fs::path& path : paths) {
    files_.emplace_back(path, [&](std::span<const Label> labels) { tally_.add(labels); });
    block_ends_.push_back(count += (files_.back().summary().labels + kBlock - 1) / kBlock);
  }
  const std::uint64_t repeats = find_shared_games();
  if (repeats == 0) return;
  tally_ = {};
  std::array<Label, kBlock> room{};
  for (std::uint64_t block = 0; block < count; ++block) tally_.add(read_own(block, room));
  note(fmt::format("The files of labels share games, each of which is learned once: {} left out.",
                   counted(repeats, "repeated game")));
}

std::uint64_t LabelSet::find_shared_games() {
  std::uint64_t repeats = 0;
  taken_elsewhere_.resize(files_.size());
  for (std::size_t i = 0; i < files_.size(); ++i) {
    const LabelSummary& own = files_[i].summary();
    for (std::size_t j = 0; j < files_.size(); ++j) {
      const LabelSummary& other = files_[j].summary();
      if (std::pair(other.source.move_cap, i) > std::pair(own.source.move_cap, j) &&
          other.seeds().overlaps(own.seeds()) &&
          same_policy(other.source.labeller, own.source.labeller))
        taken_elsewhere_[i].push_back(other.seeds());
    }
    for (std::uint64_t game = 0; !taken_elsewhere_[i].empty() && game < own.games; ++game)
      repeats += is_among(taken_elsewhere_[i], own.seeds()[game]) ? 1 : 0;
  }
  return repeats;
}

// Keeps every stride-th label that is held out, and doubles the stride whenever there are too many.
void LabelSet::Tally::add(std::span<const Label> labels) {
  for (const Label& label : labels) {
    if (!is_held_out(label.seed)) {
      ++to_learn;
    } else if (all_held_out++ % stride == 0) {
      held_out.push_back(label);
    }
    if (held_out.size() < kMostHeldOut) continue;
    for (std::size_t i = 0; i < kMostHeldOut / 2; ++i) held_out[i] = held_out[2 * i];
    held_out.resize(kMostHeldOut / 2);
    stride *= 2;
  }
}

std::vector<LabelSummary> LabelSet::summaries() const {
  std::vector<LabelSummary> all(files_.size());
  std::ranges::transform(files_, all.begin(), &LabelFile::summary);
  return all;
}

std::span<Label> LabelSet::read_own(std::uint64_t block, std::span<Label, kBlock> room) const {
  const auto index = std::ranges::upper_bound(block_ends_, block) - block_ends_.begin();
  const LabelFile& file = files_[index];
  const std::uint64_t first = (block - (index == 0 ? 0 : block_ends_[index - 1])) * kBlock;
  const std::span<Label> labels =
      room.first(std::min<std::uint64_t>(kBlock, file.summary().labels - first));
  file.read(first, labels);
  const auto is_repeat = [&](const Label& label) {
    return is_among(taken_elsewhere_[index], label.seed);
  };
  return {labels.begin(), std::remove_if(labels.begin(), labels.end(), is_repeat)};
}

Node LabelSet::checksums() const {
  Node list = Node::list();
  for (const LabelSummary& file : summaries()) list.push(file.checksum);
  return list;
}

std::size_t LabelSet::read_block(std::uint64_t block, std::span<Label, kBlock> room) const {
  const std::span<Label> labels = read_own(block, room);
  const auto is_kept_out = [](const Label& label) { return is_held_out(label.seed); };
  return std::remove_if(labels.begin(), labels.end(), is_kept_out) - labels.begin();
}

std::optional<double> LabelSet::held_out_error(const Leaf& leaf, int threads) const {
  if (tally_.held_out.empty()) return std::nullopt;
  constexpr std::size_t kPart = 1024;
  std::vector<double> sums((tally_.held_out.size() + kPart - 1) / kPart);
  parallel_for(threads, sums.size(), [&](std::uint64_t part) {
    const auto rest = std::span(tally_.held_out).subspan(part * kPart);
    std::vector<Position> positions(std::min(kPart, rest.size()));
    for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = position_of(rest[i]);
    std::vector<double> values(positions.size());
    leaf.evaluate(positions, values);
    for (std::size_t i = 0; i < values.size(); ++i)
      sums[part] += std::abs(values[i] - rest[i].value);
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0) /
         static_cast<double>(tally_.held_out.size());
}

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
