#pragma once

// One-ply values by sampling reveals, for a leaf that estimates points to come.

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

// What is known of dropping one disc in one column.
struct Action {
  double sum = 0;            // over the samples, of the move's points and the leaf's value after it
  double correction = 0;     // what deeper search has added
  std::int16_t samples = 0;  // 0 for a column that is not played
  std::int8_t most_revealed = 0;

  double value() const { return sum / samples + correction; }
  // Whether the samples have been through every way that the move can go.
  bool is_exact() const {
    return (samples == 1 && most_revealed == 0) || (samples == kDiscs && most_revealed == 1);
  }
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

// For one thread. It asks the leaf about a board once, so it must not outlive the leaf's weights.
class OnePly {
 public:
  explicit OnePly(const Leaf& leaf) : memo_(leaf) {}

  // Fills choices[i], which must be fresh, for the disc position.next_disc + i.
  void race(Position position, ColumnSet allowed, std::uint32_t seed, const Race& race,
            std::span<Choice> choices);

  // One column's value from samples of its own.
  double sampled_value(const Position& position, int column, std::uint32_t seed, int samples);

  // The leaf's value, but never less than a finished game's.
  double static_value(const Position& position);

  const Leaf& leaf() const { return memo_.leaf(); }
  std::uint64_t work() const { return work_; }

 private:
  void request(const Position& position, int column, std::uint32_t seed, int until, Action& action);
  void value_requests();

  struct Request {
    Action* action;
    std::uint32_t board;
  };

  LeafMemo memo_;
  std::vector<Request> requests_;
  std::uint64_t work_ = 0;
};

}  // namespace drop7
