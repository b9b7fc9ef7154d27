#pragma once

// Speeds, each with a signature of what was computed, so that a speed-up can be shown to change
// nothing.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "search/policies.h"

namespace drop7 {

struct BenchSettings {
  int repeats = 3;
  int threads = 1;  // within a decision, and in training
};

// Means for one decision of the reference search.
struct LeafCounts {
  double moves = 0;
  double simulated = 0;
  double leaves = 0;
  std::optional<double> distinct;  // boards among the leaves, unless there are too many to hold
  double valued = 0;
};

struct Speed {
  std::string name;
  std::string unit;  // like "move"
  std::uint64_t count = 0;
  // Wall seconds for one unit, over the repeats.
  double median = 0;
  double least = 0;
  double most = 0;
  std::string signature{};  // 16 hex digits; empty if the work does not repeat exactly
  std::optional<LeafCounts> leaf_counts{};
};

// Every seventh position that fair-d2s5 meets, game after game from seed 0xa52f2580.
std::vector<Position> bench_positions(std::size_t count);

Speed simulator_speed(const BenchSettings& settings);

// On the batches that depth-3 searches hand it. The signature is of the values.
Speed leaf_speed(const LoadedLeaf& leaf, const BenchSettings& settings);

// The signature is of the columns and their values.
Speed policy_speed(PolicySpec spec, std::size_t positions, const BenchSettings& settings);

// Short runs from nothing, with the default settings.
Speed table_training_speed(const BenchSettings& settings);
Speed value_training_speed(const BenchSettings& settings);

// In a file of 100,000 entries: reading, checking and adding a replay, less its review; and listing
// the top hundred.
std::vector<Speed> leaderboard_speeds(const BenchSettings& settings);

// How each kind of long work speeds up with threads.
struct Scaling {
  std::string name;
  std::vector<std::pair<int, double>> speedups{};  // by threads, against one
};

// On 1, 2, 4 and so on up to `most_threads`. Each figure is the median of `repeats`.
void measure_scaling(int most_threads, int repeats,
                     const std::function<void(const Scaling&)>& report);

}  // namespace drop7
