#pragma once

// The tree search, for a leaf that estimates points to come. It grows a tree one step at a time,
// always where the decision stands to gain most for the work. A step either *expands* a board, by
// sampling every column for all seven discs, or gives one move more samples.

#include <array>
#include <deque>
#include <vector>

#include "base/runtime/gather.h"
#include "search/search_shape.h"
#include "search/tree/column_comparison.h"
#include "search/tree/outcomes.h"

namespace drop7 {

struct ExpandedBoard {
  Position position;
  double leaf_value;  // in points
  DiscValues values;  // the search's, for each next disc
};

// For one thread and one decision.
class Tree {
 public:
  Tree(const Leaf& leaf, const TreeSettings& settings) : settings_(settings), outcomes_(leaf) {}

  // Without a limit in time, the decision depends on the public position alone.
  Decision decide(const Position& position, ColumnSet allowed);

  // For training: expands an unfinished board, unless the decision did.
  void expand_also(const Position& position);
  std::vector<ExpandedBoard> expanded_boards() const;

 private:
  struct Branch {
    MoveOutcomes move;
    int twin = kNoColumn;  // a column that does just the same, and stands for this one
    // Its best next step is in this outcome, or else is more samples.
    int next_outcome = kMoreSamples;
  };
  static constexpr int kMoreSamples = -1;

  struct Choice {
    std::array<Branch, kColumns> branches;
    ColumnEstimates estimates;
    ColumnComparison comparison;
    double first_value = 0;  // before any step

    bool is_followed = false;  // a board below it has been expanded
  };

  struct Node {
    Outcome board;
    int ply;  // of its choices
    std::array<Choice, kDiscs> choices{};
    double gain = 0;
    double variance = 0;
    double benefit = 0;
    int most_promising = 0;  // a choice
  };

  // `ply` counts the moves from the root to a choice's boards.
  void step(Position position, Choice& choice, int ply);
  int expand(const Outcome& outcome, int ply);
  void begin(Choice& choice, int ply);
  void assess(Choice& choice, int column, int ply);
  void back_up(Node& node) const;
  void share_between_discs(Node& node) const;
  void learn_ply(const Node& node);
  void reassess(Choice& choice, int ply);
  bool has_budget() const;

  const TreeSettings& settings_;
  Outcomes outcomes_;
  WorkClock clock_;
  std::deque<Node> nodes_;
  int depth_ = 1;
  // The gains of each ply's expanded boards, and what all of its boards are taken to share.
  struct Ply {
    int boards = 0;
    double sum = 0;
    double common = 0;
  };
  std::array<Ply, kMaxDepth + 1> plies_{};
  bool is_stale_ = false;  // a common gain has changed since the values were backed up
};

}  // namespace drop7
