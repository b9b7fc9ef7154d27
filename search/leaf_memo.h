#pragma once

#include <cstdint>
#include <vector>

#include "search/leaf.h"

namespace drop7 {

// Of the board and the rise counter.
struct PositionHash {
  std::size_t operator()(const Position& position) const {
    std::uint64_t hash = position.moves_until_rise;
    for (const CellSet plane : position.board.planes) {
      hash = (hash ^ plane) * 0x9e3779b97f4a7c15;
      hash ^= hash >> 32;
    }
    return hash;
  }
};

// Seeds the samples of a position's moves.
inline std::uint32_t sample_seed(const Position& position) {
  return static_cast<std::uint32_t>(PositionHash()(position));
}

// Gathers boards for a leaf that ignores the next disc, and spares it those that it has valued
// lately: about a third of a search's. For one thread.
class LeafMemo {
 public:
  enum Kept : bool { kValuesOnly, kWithErrors };

  explicit LeafMemo(const Leaf& leaf, Kept kept = kValuesOnly)
      : leaf_(leaf), kept_(kept), table_(kLeastTable) {}

  // The number is for value(), after the next evaluate() and until the ask() after that.
  std::uint32_t ask(const Position& position);
  void evaluate();
  double value(std::uint32_t number) const { return values_[number]; }
  double error(std::uint32_t number) const { return errors_[number]; }
  const Position& position(std::uint32_t number) const { return boards_[number]; }

  const Leaf& leaf() const { return leaf_; }

 private:
  static constexpr std::size_t kLeastTable = 512;
  static constexpr std::size_t kMostKept = 1 << 15;

  // The upper half of a hash, and the number of the latest board whose hash led here.
  struct Entry {
    std::uint32_t check = 0;
    std::uint32_t number = UINT32_MAX;
  };

  void grow_table();

  const Leaf& leaf_;
  Kept kept_;
  std::vector<Position> boards_;
  std::vector<double> values_;  // of the first boards; the others wait
  std::vector<double> errors_;
  std::vector<Entry> table_;
};

}  // namespace drop7
