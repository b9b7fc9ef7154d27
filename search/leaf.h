#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "drop7/position.h"

namespace drop7 {

// Bit d - 1 stands for the disc d, and so does index d - 1.
using DiscSet = std::uint8_t;
using DiscValues = std::array<double, kDiscs>;
constexpr DiscSet kEveryDisc = 0x7f;

// In points: about that of a trained value network, over the boards of strong play.
constexpr double kUsualLeafError = 3200;

// Values positions for a search. All members are safe to call from many threads at once.
class Leaf {
 public:
  virtual ~Leaf() = default;

  // Writes each unfinished position's value, in points, to the same index of `values`. A value
  // depends on its position alone, never on the rest of the batch.
  virtual void evaluate(std::span<const Position> positions, std::span<double> values) const = 0;

  // If false, a search values a board once for all seven discs.
  virtual bool reads_next_disc() const = 0;

  // What evaluate() gives for each position with each of its `wanted` discs in place of its own;
  // other entries may be overwritten. The reference search calls this, with thousands of distinct
  // canonical boards, like ones together. Override it only to share work between the discs.
  virtual void evaluate_discs(std::span<const Position> positions, std::span<const DiscSet> wanted,
                              std::span<DiscValues> values) const;

  // True if a value estimates the points still to come, so that a finished game is worth 0 on the
  // same scale. The selective search and the luck adjustment need that.
  virtual bool estimates_points_to_come() const { return false; }

  // True if evaluate_with_errors() tells one position's error from another's.
  virtual bool predicts_errors() const { return false; }

  // evaluate(), and for each position the mean distance, in points and above 0, that is expected
  // between its value and its value one ply deep. The tree search looks hardest where that is
  // large. For a leaf that does not predict them, it measures one error for all positions.
  virtual void evaluate_with_errors(std::span<const Position> positions, std::span<double> values,
                                    std::span<double> errors) const;

  // True if its values are those of a search's play. Otherwise they are taken for those of one-ply
  // play, and the two-ply judge of luck puts them on a curve.
  virtual bool values_search_play() const { return false; }

  // True if the leaf draws a sample from the boards that it is asked about. A search then never
  // looks for further boards to spare it, since that would change the sample.
  virtual bool samples_its_boards() const { return false; }

  // One position. Batches are much faster.
  double value_of(const Position& position) const;
};

}  // namespace drop7
