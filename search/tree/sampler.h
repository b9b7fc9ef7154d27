#pragma once

// Samples the reveals of moves, and keeps the distinct boards that they lead to. Values are in
// bonuses.

#include <cstdint>
#include <span>
#include <vector>

#include "search/leaf_memo.h"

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

struct SampledMove {
  int samples = 0;  // 0 for a column that is not played
  int most_revealed = 0;
  double mean = 0;  // of the move's points and the leaf's value after it
  double variance = 0;
  std::uint32_t first_outcome = 0;
  std::uint32_t outcome_count = 0;

  bool is_quiet() const { return most_revealed == 0; }
  // Whether the samples have been through every way that the move can go.
  bool is_exact() const { return most_revealed <= 1; }
};

// For one thread and one decision.
class MoveSampler {
 public:
  explicit MoveSampler(const Leaf& leaf) : memo_(leaf, LeafMemo::kWithErrors) {}

  // Samples `move` from the start, in sevens. It must stay in its place until finish() fills it.
  // Outcomes that it had before keep their nodes.
  void request(const Position& position, int column, int samples, SampledMove& move);
  void finish();

  // Good until the next finish().
  std::span<Outcome> outcomes(const SampledMove& move) {
    return std::span(outcomes_).subspan(move.first_outcome, move.outcome_count);
  }

  // A board that no move has led to.
  Outcome outcome_at(const Position& position);

  std::uint64_t work() const { return work_; }

 private:
  static constexpr std::uint32_t kGameOver = UINT32_MAX;

  struct Sample {
    std::uint32_t board;  // in the memo
    int points;
  };

  Outcome outcome_of(std::uint32_t board, double share) const;
  void summarise(std::span<const Sample> samples, SampledMove& move);

  LeafMemo memo_;
  std::vector<SampledMove*> waiting_;
  std::vector<Sample> samples_;
  std::vector<std::uint32_t> boards_;  // of the outcomes of the move in hand
  std::vector<Outcome> outcomes_;
  std::uint64_t work_ = 0;
};

}  // namespace drop7
