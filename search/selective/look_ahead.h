#pragma once

// What deeper plies add to a column's one-ply value, estimated along sampled paths.
//
// A board's *gain* is its one-ply value, averaged over all seven discs, less the leaf's value of
// it. It holds no luck of the discs, so it varies little, and a few boards tell much about a whole
// ply. A *path* is a run of reveals, discs and best columns, with a gain at each board on the way.

#include <array>
#include <cstdint>
#include <unordered_map>

#include "base/runtime/gather.h"
#include "search/one_ply.h"
#include "search/selective/search.h"

namespace drop7 {

// For one decision. Boards are remembered, so more paths cost only their new boards.
class LookAhead {
 public:
  // A `salt` other than 0 draws other samples than the search's own.
  LookAhead(OnePly& one_ply, const SelectiveSettings& settings, std::uint32_t salt = 0)
      : one_ply_(one_ply), settings_(settings), salt_(salt) {}

  // The points that plies 2 to `depth` add to `action`, which is the position's move in `column`.
  double correction(const Position& position, int column, const Action& action, int depth,
                    int paths);

  // Whether a budget has run out. Corrections from then on mean nothing.
  bool is_exhausted() const { return exhausted_; }

 private:
  // A canonical board between moves.
  struct Node {
    double gain = 0;
    std::array<Choice, kDiscs> choices{};
  };

  struct PlyGain {
    double mean = 0;
    double covered = 0;  // the chance that play comes to one of the boards behind the mean
    int boards = 0;
  };
  using Gains = std::array<PlyGain, kMaxDepth - 1>;  // the nearest ply first

  struct Paths {
    int count;
    int plies;
    int turn;  // says which discs come first
  };

  std::uint32_t seed_of(const Position& position) const { return sample_seed(position) + salt_; }
  Gains follow_move(const Position& position, int column, const Action& action, Paths paths);
  Gains follow_choice(const Position& position, const Choice& choice, Paths paths);
  const Node& expanded(const Position& position);

  OnePly& one_ply_;
  const SelectiveSettings& settings_;
  std::uint32_t salt_;
  WorkClock clock_;
  bool exhausted_ = false;
  std::unordered_map<Position, Node, PositionHash> nodes_;
};

}  // namespace drop7
