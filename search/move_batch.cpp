#include "search/move_batch.h"

#include <algorithm>

#include "drop7/strata.h"
#include "drop7/wave.h"

namespace drop7 {
namespace {

// Samples to a batch if every move revealed: its queues then stay in the first-level cache.
constexpr std::size_t kBatchSamples = 2048;

}  // namespace

void MoveBatch::start(std::span<Node> nodes, int moves_until_rise, int strata) {
  nodes_ = nodes;
  played_ = 0;
  next_slot_ = static_cast<std::uint32_t>(nodes.size() * kColumns);
  strata_ = strata;
  rises_ = moves_until_rise == 1;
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
    for (const std::size_t index : std::span(queue_.revealing).first(queue_.revealing_count)) {
      Tag{queue_.playing.tags[index]}.has(Tag::kSample) ? reveal(index) : part_into_samples(index);
    }
    queue_.finish_wave();
  }
  queue_.finish_settled();
  return true;
}

void MoveBatch::drop_discs(std::size_t first, std::size_t last) {
  std::size_t size = 0;
  for (std::size_t index = first; index < last; ++index) {
    const Node node = nodes_[index];
    const Board before = node.parent->board;
    const std::uint64_t tag = Tag::of(index * kColumns, node.next_discs) |
                              (node.flipped ? Tag::kFlipped : 0) | (rises_ ? Tag::kRiseToCome : 0);
    for (int column = 0; column < kColumns; ++column) {
      Board board = before;
      board.fill(landing_cell(before, column), node.disc);
      queue_.playing.set(size, board, tag + Tag::of(column, 0));
      size += (node.columns >> column) & 1;
    }
  }
  queue_.playing.size = size;
}

void MoveBatch::reveal(std::size_t index) {
  const Tag tag{queue_.playing.tags[index]};
  Draws& draws = draws_[tag.slot() - first_slot_];
  Board board = queue_.playing.board(index);
  for (CellSet cells = queue_.revealed[index]; cells != 0;) {
    const int number = ChanceEvent::reveal(draws.seed, draws.taken++, strata_)(draws.sample);
    board.fill(take_first_cell(cells), number);
  }
  queue_.playing.set(index, board, tag.bits);
}

void MoveBatch::part_into_samples(std::size_t index) {
  BoardQueue& playing = queue_.playing;
  const Tag tag{playing.tags[index]};
  const std::uint32_t strata = strata_;
  const std::uint32_t slot = next_slot_;
  Node& node = nodes_[tag.slot() / kColumns];
  node.sampled |= 1 << (tag.slot() % kColumns);
  node.first_sample[tag.slot() % kColumns] = slot;
  next_slot_ += strata;

  const Board board = playing.board(index);
  const CellSet popped = queue_.popped[index];
  const auto taken = static_cast<std::uint16_t>(std::popcount(queue_.revealed[index]));
  const std::uint64_t shared = (tag.bits ^ Tag::of(tag.slot(), tag.next_discs())) | Tag::kSample;
  const ChanceEvent next_disc = ChanceEvent::next_disc(node.seed, strata);
  // The last sample takes the move's own place, once it has been filled in beside the others.
  const std::size_t first = playing.size;
  for (std::uint32_t sample = 0; sample < strata; ++sample) {
    playing.set(first + sample, board,
                shared | Tag::of(slot + sample, 1 << (next_disc(sample) - 1)));
    queue_.popped[first + sample] = popped;
    draws_[slot - first_slot_ + sample] = {node.seed, static_cast<std::uint16_t>(sample), taken};
  }
  std::uint32_t count = 0;
  for (CellSet cells = queue_.revealed[index]; cells != 0;) {
    const ChanceEvent event = ChanceEvent::reveal(node.seed, count++, strata);
    const CellSet cell = take_first_cell(cells);
    for (std::uint32_t sample = 0; sample < strata; ++sample) {
      const CellSet number = event(sample);
      for (int k = 0; k < 3; ++k) playing.planes[k][first + sample] |= cell & -(number >> k & 1);
    }
  }
  playing.size = first + strata - 1;
  playing.set(index, playing.board(playing.size), playing.tags[playing.size]);
}

}  // namespace drop7
