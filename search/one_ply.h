#pragma once

// One-ply values by sampling reveals, for a leaf that estimates points to come.

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "drop7/random.h"
#include "search/leaf_memo.h"
#include "search/policy.h"

namespace drop7 {

// Shorter searches finish, so that their callers can stop between moves.
constexpr std::uint64_t kUninterruptedWork = 1'000'000;

// The reveals of one sample. Over each seven samples every reveal takes each number once, and over
// each 49 any two of the first seven reveals take every pair of numbers once.
class BalancedReveals {
 public:
  constexpr BalancedReveals(std::uint32_t seed, int sample)
      : seed_(mix(seed + sample / 49 * kGoldenStep)), place_(sample % 7), step_(sample / 7 % 7) {}

  constexpr int operator()(Cover /*cover*/) {
    const std::uint32_t shuffle = below(42, mix(seed_ += kEventStep));
    const std::uint32_t number = ((shuffle / 7 + 1) * place_ + shuffle) % 7;
    place_ += step_;
    return 1 + static_cast<int>(number);
  }

 private:
  std::uint32_t seed_;
  std::uint32_t place_;
  std::uint32_t step_;
};

// How far one move has been sampled.
struct SampledMove {
  std::int16_t samples = 0;  // 0 for a column that is not played
  std::int8_t most_revealed = 0;

  bool is_quiet() const { return most_revealed == 0; }
  // Whether the samples have been through every way that the move can go.
  bool is_exact() const {
    return is_quiet() ? samples == 1 : most_revealed == 1 && samples == kDiscs;
  }
};

// What is known of dropping one disc in one column.
struct Action : SampledMove {
  double sum = 0;         // over the samples, of the move's points and the leaf's value after it
  double correction = 0;  // what deeper search has added

  double value() const { return sum / samples + correction; }
};

// A disc's actions, by column.
using Choice = std::array<Action, kColumns>;

// The played column with the greatest value, first in kColumnOrder, or kNoColumn.
int best_column(const Choice& choice, ColumnSet among = kEveryColumn);

// The columns within `margin` points of the best, itself included.
ColumnSet contenders(const Choice& choice, double margin);

// Every column gets `first` samples. Those then within `margin` points of the best go on to `most`.
struct Race {
  int first;
  int most;
  double margin;
  bool only_chooses = false;  // the winner's value is not needed, so a lone leader stops early
};

// Samples the reveals of moves, and has the leaf value their boards in batches. It is for one
// thread. It asks the leaf about a board once, so it must not outlive the leaf's weights.
class OnePly {
 public:
  static constexpr std::uint32_t kGameOver = UINT32_MAX;
  struct Sample {
    std::uint32_t board;  // in the memo, or kGameOver
    int points;
  };

  explicit OnePly(const Leaf& leaf, LeafMemo::Kept kept = LeafMemo::kValuesOnly)
      : memo_(leaf, kept) {}

  // Samples `move` on to `until`, or until it is exact. It must stay in its place until finish().
  void request(const Position& position, int column, std::uint32_t seed, int until,
               SampledMove& move);

  // Values the boards, and calls summarise(move, its new samples) for each move that was requested.
  // They must all be of the type Move.
  template <class Move, class Summarise>
  void finish(const Summarise& summarise) {
    value_samples();
    const Sample* first = samples_.data();
    for (const auto& [move, count] : requests_) {
      summarise(static_cast<Move&>(*move), std::span(first, count));
      first += count;
    }
    requests_.clear();
    samples_.clear();
  }

  // Fills choices[i], which must be fresh, for the disc position.next_disc + i.
  void race(Position position, ColumnSet allowed, std::uint32_t seed, const Race& race,
            std::span<Choice> choices);

  // A board's one-ply value over all seven discs, less the leaf's value of it. Fills `choices`.
  double gain(Position position, std::uint32_t seed, const Race& how,
              std::array<Choice, kDiscs>& choices);

  // One column's value from samples of its own.
  double sampled_value(const Position& position, int column, std::uint32_t seed, int samples);

  // Values a board that no move has led to, and returns its number in the memo.
  std::uint32_t look_at(const Position& position);
  // The leaf's value, but never less than a finished game's.
  double value(std::uint32_t board) const { return std::max(memo_.value(board), 0.0); }
  double static_value(const Position& position) { return value(look_at(position)); }

  const LeafMemo& memo() const { return memo_; }
  const Leaf& leaf() const { return memo_.leaf(); }
  std::uint64_t work() const { return work_; }

 private:
  void value_samples();
  void finish_actions();

  LeafMemo memo_;
  std::vector<std::pair<SampledMove*, std::size_t>> requests_;  // with their counts of samples
  std::vector<Sample> samples_;
  std::vector<LeafMemo::Question> questions_;  // one for each sample whose game goes on
  std::uint64_t work_ = 0;
};

}  // namespace drop7
