#pragma once

// Chance strata: the samples that a search takes at a node, from the public position alone.

#include <array>
#include <cstdint>

#include "drop7/random.h"

namespace drop7 {

// The order in which searches try columns. Only a strictly greater value replaces the best.
constexpr std::array<int, kColumns> kColumnOrder = {3, 2, 4, 1, 5, 0, 6};

// The part of a node's seed that depends on the board alone, for several boards side by side.
template <std::size_t kCount>
constexpr std::array<std::uint32_t, kCount> board_hashes(const std::array<Board, kCount>& boards) {
  constexpr std::uint32_t kPrime = 0x01000193;
  // The hash after each number of empty rows.
  constexpr auto kAfterEmptyRows = [] {
    std::array<std::uint32_t, kRows + 1> hashes{0x811c9dc5};
    for (int rows = 1; rows <= kRows; ++rows) {
      hashes[rows] = hashes[rows - 1];
      for (int column = 0; column < kColumns; ++column) hashes[rows] = (hashes[rows] ^ 1) * kPrime;
    }
    return hashes;
  }();
  CellSet levels = 0;
  for (const Board& board : boards) levels |= board.occupied();
  for (int shift = 32; shift >= 8; shift /= 2) levels |= levels >> shift;
  const int tallest = std::popcount(levels & 0x7f);
  std::array<std::uint32_t, kCount> hashes{};
  hashes.fill(kAfterEmptyRows[kRows - tallest]);
  for (int level = tallest - 1; level >= 0; --level) {
    for (std::size_t i = 0; i < kCount; ++i) {
      std::uint64_t row = kFloorCells;  // a byte a column, holding the cell's content plus one
      for (int k = 0; k < 4; ++k) row += ((boards[i].planes[k] >> level) & kFloorCells) << k;
      for (int column = 0; column < kColumns; ++column, row >>= 8) {
        hashes[i] = (hashes[i] ^ static_cast<std::uint8_t>(row)) * kPrime;
      }
    }
  }
  return hashes;
}

constexpr std::uint32_t board_hash(const Board& board) { return board_hashes<1>({board})[0]; }

// `depth` is the plies left at the node.
constexpr std::uint32_t node_seed(std::uint32_t hash_of_board, std::uint32_t next_disc,
                                  std::uint32_t moves_until_rise, std::uint32_t depth) {
  constexpr std::uint32_t kPolicySeed = 0xd7075eed;
  const std::uint32_t hash = ((hash_of_board ^ next_disc) * 0x01000193) ^ moves_until_rise;
  return mix(hash ^ kPolicySeed ^ ((depth + 1) * kEventStep));
}

constexpr std::uint32_t node_seed(const Position& position, std::uint32_t depth) {
  return node_seed(board_hash(position.board), position.next_disc, position.moves_until_rise,
                   depth);
}

// One chance event of a node, such as a move's second reveal: a number for each of its samples.
class ChanceEvent {
 public:
  constexpr ChanceEvent() = default;

  // `index` counts a move's reveals from 0.
  static constexpr ChanceEvent reveal(std::uint32_t node, std::uint32_t index,
                                      std::uint32_t strata) {
    return {mix(node ^ kRevealDomain ^ ((index + 1) * kEventStep)), strata};
  }
  static constexpr ChanceEvent next_disc(std::uint32_t node, std::uint32_t strata) {
    constexpr std::uint32_t kDiscDomain = 0x44495343;
    return {mix(node ^ kDiscDomain ^ kEventStep), strata};
  }

  // 1 to 7, for a sample below the number of strata.
  constexpr int operator()(std::uint32_t sample) const {
    const std::uint32_t turned = sample + offset_;
    const std::uint32_t stratum = turned < strata_ ? turned : turned - strata_;
    // Seven strata are the seven numbers, wherever in its stratum a sample falls.
    if (strata_ == kDiscs) return 1 + static_cast<int>(stratum);
    const double jitter = mix(bits_ ^ ((sample + 1) * kGoldenStep)) * 0x1p-32;
    return 1 + static_cast<int>(((stratum + jitter) / strata_) * kDiscs);
  }

 private:
  constexpr ChanceEvent(std::uint32_t bits, std::uint32_t strata)
      : bits_(bits), offset_(strata == kDiscs ? bits % kDiscs : bits % strata), strata_(strata) {}

  std::uint32_t bits_ = 0;
  std::uint32_t offset_ = 0;
  std::uint32_t strata_ = 1;
};

// One of a node's `strata` samples: a RevealSource for one move, and the disc that follows it.
class ChanceSample {
 public:
  constexpr ChanceSample(std::uint32_t node, std::uint32_t sample, std::uint32_t strata)
      : node_(node), sample_(sample), strata_(strata) {}

  constexpr int operator()(Cover /*cover*/) {
    return ChanceEvent::reveal(node_, reveals_++, strata_)(sample_);
  }

  constexpr int next_disc() const { return ChanceEvent::next_disc(node_, strata_)(sample_); }

 private:
  std::uint32_t node_;
  std::uint32_t sample_;
  std::uint32_t strata_;
  std::uint32_t reveals_ = 0;
};

}  // namespace drop7
