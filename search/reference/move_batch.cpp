#include "search/reference/move_batch.h"

#include <algorithm>

#include "drop7/strata.h"
#include "drop7/wave.h"

namespace drop7 {
namespace {

// Samples to a batch if every move revealed: its queues then stay in the first-level cache.
constexpr std::size_t kBatchSamples = 2048;

void put_number(BoardQueue& boards, std::size_t index, CellSet cell, CellSet number) {
  for (int k = 0; k < 3; ++k) boards.planes[k][index] |= cell * (number >> k & 1);
}

}  // namespace

void MoveBatch::start(std::span<SearchNode> nodes, int moves_until_rise, int strata) {
  nodes_ = nodes;
  played_ = 0;
  next_slot_ = static_cast<std::uint32_t>(nodes.size() * kColumns);
  strata_ = strata;
  rises_ = moves_until_rise == 1;
}

void MoveBatch::drop_discs(std::size_t first, std::size_t last) {
  std::size_t size = 0;
  for (std::size_t index = first; index < last; ++index) {
    const SearchNode node = nodes_[index];
    const Board before = node.parent->board;
    const std::uint64_t tag = Tag::of(index * kColumns, node.next_discs) |
                              (node.flipped ? Tag::kFlipped : 0) | (rises_ ? Tag::kRiseToCome : 0);
    for (int column = 0; column < kColumns; ++column) {
      Board board = before;
      board.fill(landing_cell(before, column), node.disc);
      queue_.playing.set(size, board, tag + Tag::of(column, 0));
      nodes_[index].first_slots[column] = index * kColumns + column;
      size += (node.columns >> column) & 1;
    }
  }
  queue_.playing.size = size;
}

// Numbers the first of a sample's revealed covers.
inline void MoveBatch::reveal(std::size_t index, auto strata) {
  const Tag tag{queue_.playing.tags[index]};
  const std::uint32_t place = tag.slot() - first_slot_;
  const ChanceEvent event = ChanceEvent::reveal(seeds_[place / strata], tag.reveals(), strata);
  put_number(queue_.playing, index, take_first_cell(queue_.revealed[index]), event(place % strata));
  queue_.playing.tags[index] += 1 << Tag::kRevealsShift;
}

// Replaces a move by its samples, and numbers their revealed covers.
inline void MoveBatch::part_into_samples(std::size_t index, auto strata) {
  BoardQueue& playing = queue_.playing;
  const Tag tag{playing.tags[index]};
  const std::uint32_t slot = next_slot_;
  next_slot_ += strata;
  SearchNode& node = nodes_[tag.slot() / kColumns];
  const std::uint32_t seed = seeds_[(slot - first_slot_) / strata] = node.seed;
  node.sampled |= 1 << (tag.slot() % kColumns);
  node.first_slots[tag.slot() % kColumns] = slot;

  const Board board = playing.board(index);
  const CellSet popped = queue_.popped[index];
  CellSet cells = queue_.revealed[index];
  const std::uint64_t shared = (tag.bits ^ Tag::of(tag.slot(), tag.next_discs())) | Tag::kSample |
                               std::popcount(cells) << Tag::kRevealsShift;
  // The first sample takes the move's place in the queue, and the others go at its end.
  const std::size_t others = playing.size - 1;
  playing.size += strata - 1;
  const auto place_of = [&](std::uint32_t sample) { return sample == 0 ? index : others + sample; };
  const ChanceEvent next_disc = ChanceEvent::next_disc(seed, strata);
  for (std::uint32_t sample = 0; sample < strata; ++sample) {
    const std::uint64_t own = Tag::of(slot + sample, 1 << (next_disc(sample) - 1));
    playing.set(place_of(sample), board, shared | own);
    queue_.popped[place_of(sample)] = popped;
  }
  for (std::uint32_t count = 0; cells != 0; ++count) {
    const ChanceEvent event = ChanceEvent::reveal(seed, count, strata);
    const CellSet cell = take_first_cell(cells);
    for (std::uint32_t sample = 0; sample < strata; ++sample) {
      put_number(playing, place_of(sample), cell, event(sample));
    }
  }
}

void MoveBatch::number_reveals(auto strata) {
  std::size_t moves = 0;
  std::size_t samples = 0;
  for (std::size_t i = 0; i < queue_.playing.size; ++i) {
    const std::size_t reveals = queue_.revealed[i] != 0 ? 1 : 0;
    const std::size_t sample = Tag{queue_.playing.tags[i]}.has(Tag::kSample) ? 1 : 0;
    moves_[moves] = samples_[samples] = static_cast<std::uint16_t>(i);
    moves += reveals & ~sample;
    samples += reveals & sample;
  }
  for (std::size_t i = 0; i < moves; ++i) part_into_samples(moves_[i], strata);
  // A cover a turn: a loop over each board's covers would mispredict its end.
  while (samples != 0) {
    std::size_t left = 0;
    for (std::size_t i = 0; i < samples; ++i) {
      const std::uint16_t index = samples_[left] = samples_[i];
      reveal(index, strata);
      left += queue_.revealed[index] != 0 ? 1 : 0;
    }
    samples = left;
  }
}

bool MoveBatch::play() {
  if (played_ == nodes_.size()) return false;
  const std::size_t first = played_;
  const std::size_t most = std::max<std::size_t>(1, kBatchSamples / (kColumns * strata_));
  played_ = std::min(nodes_.size(), first + most);
  first_slot_ = next_slot_;
  drop_discs(first, played_);
  queue_.settled.size = 0;
  for (int wave = 1;; ++wave) {
    queue_.start_wave(wave);
    if (queue_.playing.size == 0) break;
    with_strata(strata_, [this](auto strata) { number_reveals(strata); });
    queue_.finish_wave();
  }
  queue_.finish_settled();
  return true;
}

}  // namespace drop7
