#pragma once

// The distinct boards that sampled moves lead to. Values are in bonuses.

#include "search/one_ply.h"

namespace drop7 {

constexpr int kNoNode = -1;

// An unfinished board that a move can lead to.
struct Outcome {
  Position position;
  double share;  // of the move's samples
  double value;  // the leaf's, like the error
  double error;
  int node = kNoNode;  // in the tree, once it is expanded
};

// What the samples of a move come to.
struct MoveOutcomes : SampledMove {
  std::uint32_t first_outcome = 0;
  std::uint32_t outcome_count = 0;
  double mean = 0;  // of the move's points and the leaf's value after it
  double variance = 0;
};

// For one thread and one decision.
class Outcomes {
 public:
  explicit Outcomes(const Leaf& leaf) : one_ply_(leaf, LeafMemo::kWithErrors) {}

  // Samples `move` from the start, in sevens. It must stay in its place until finish() fills it.
  // Outcomes that it had before keep their nodes.
  void request(const Position& position, int column, int samples, MoveOutcomes& move) {
    move.samples = 0;
    one_ply_.request(position, column, sample_seed(position) + position.next_disc, samples, move);
  }
  void finish();

  // Good until the next finish().
  std::span<Outcome> of(const MoveOutcomes& move) {
    return std::span(outcomes_).subspan(move.first_outcome, move.outcome_count);
  }

  // A board that no move has led to.
  Outcome at(const Position& position) { return outcome_of(one_ply_.look_at(position), 1); }

  std::uint64_t work() const { return one_ply_.work(); }

 private:
  Outcome outcome_of(std::uint32_t board, double share) const;
  void summarise(MoveOutcomes& move, std::span<const OnePly::Sample> samples);

  OnePly one_ply_;
  std::vector<std::uint32_t> boards_;  // of the outcomes of the move in hand
  std::vector<Outcome> outcomes_;
};

}  // namespace drop7
