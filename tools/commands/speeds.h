// Speeds, each with a signature of what was computed, so that a speed-up can be shown to change
// nothing.
#pragma once

#include "base/text/table.h"
#include "search/policies.h"

namespace drop7 {

// Each of the first five members times something so many times, and adds a row to `speeds`.
struct Bench {
  void simulator();
  // On the batches that depth-3 searches hand it. The signature is of the values.
  void leaf(const LoadedLeaf& loaded);
  // The signature is of the columns and their values.
  void policy(PolicySpec spec, std::size_t positions);
  // Short runs from nothing, with the default settings.
  void training();
  // In a file of 100,000 entries: reading, checking and adding a replay, less its review; and
  // listing the top hundred.
  void leaderboard();

  // How each kind of long work speeds up on 1, 2, 4 and so on up to `threads`, against one.
  Table scaling() const;

  int repeats = 3;
  int threads = 1;  // within a decision, and in training
  Table speeds{};
  Table leaf_counts{};  // for each reference search: means for one decision
};

}  // namespace drop7
