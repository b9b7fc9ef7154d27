#pragma once

namespace drop7 {

constexpr int kMaxDepth = 8;
constexpr int kMaxStrata = 1024;
constexpr int kDefaultStrata = 7;

// Of the reference search: its plies, and its samples at each chance node.
struct SearchShape {
  int depth = 1;
  int strata = 1;
};

}  // namespace drop7
