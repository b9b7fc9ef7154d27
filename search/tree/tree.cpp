#include "search/tree/tree.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/runtime/host.h"
#include "search/one_ply.h"
#include "search/root.h"

namespace drop7 {
namespace {

constexpr int kSampleSet = kDiscs * kDiscs;
constexpr int kMostSamples = 9 * kSampleSet;
constexpr double kBoardsToExpand = 100;

// Most of a move's variance is in single reveals and in pairs, so a part of a set is poor value.
int more_samples(int samples) { return samples < kSampleSet ? kSampleSet : 3 * samples; }

}  // namespace

Decision Tree::decide(const Position& position, ColumnSet allowed) {
  const Root root(position, allowed);
  if (root.columns() == 0) return {};
  Choice choice;
  for (int column = 0; column < kColumns; ++column) {
    if (contains(root.columns(), column))
      outcomes_.request(root.position(), column, kDiscs, choice.branches[column].move);
  }
  outcomes_.finish();
  begin(choice, 1);
  const double price = settings_.price / 1000 / kRisePoints;
  while ((choice.comparison = compare_at_root(choice.estimates, settings_)).benefit > price &&
         has_budget()) {
    step(root.position(), choice, 1);
    if (std::exchange(is_stale_, false)) reassess(choice, 1);
  }

  ColumnValues values;
  for (int column = 0; column < kColumns; ++column) {
    const int twin = choice.branches[column].twin;
    if (contains(root.columns(), column))
      values[column] = choice.comparison.values[twin == kNoColumn ? column : twin] * kRisePoints;
  }
  Decision decision = root.choose(values);
  decision.work = outcomes_.work();
  decision.depth = depth_;
  return decision;
}

void Tree::expand_also(const Position& position) {
  const auto is_it = [&, board = canonical(position.board)](const Node& node) {
    return node.board.position.moves_until_rise == position.moves_until_rise &&
           canonical(node.board.position.board) == board;
  };
  if (std::ranges::none_of(nodes_, is_it)) expand(outcomes_.at(position), 1);
}

std::vector<ExpandedBoard> Tree::expanded_boards() const {
  std::vector<ExpandedBoard> boards;
  for (const Node& node : nodes_) {
    ExpandedBoard& board =
        boards.emplace_back(ExpandedBoard{node.board.position, node.board.value * kRisePoints, {}});
    for (int i = 0; i < kDiscs; ++i)
      board.values[i] = node.choices[i].comparison.value * kRisePoints;
  }
  return boards;
}

bool Tree::has_budget() const {
  if (outcomes_.work() > kUninterruptedWork && stop_requested())
    throw Interrupted("interrupted in the middle of a search");
  return static_cast<double>(outcomes_.work()) < settings_.max_work &&
         (settings_.move_ms == 0 || clock_.seconds() * 1000 < settings_.move_ms);
}

void Tree::step(Position position, Choice& choice, int ply) {
  const int column = choice.comparison.most_promising;
  Branch& branch = choice.branches[column];
  if (branch.next_outcome == kMoreSamples) {
    outcomes_.request(position, column, more_samples(branch.move.samples), branch.move);
    outcomes_.finish();
  } else if (const Outcome outcome = outcomes_.of(branch.move)[branch.next_outcome];
             outcome.node == kNoNode) {
    const int node = expand(outcome, ply + 1);
    outcomes_.of(branch.move)[branch.next_outcome].node = node;
    choice.is_followed = true;
  } else {
    Node& node = nodes_[outcome.node];
    Choice& inner = node.choices[node.most_promising];
    position = node.board.position;
    position.next_disc = static_cast<std::uint8_t>(node.most_promising + 1);
    step(position, inner, ply + 1);
    inner.comparison = compare_below_root(inner.estimates, settings_);
    back_up(node);
  }
  assess(choice, column, ply);
}

int Tree::expand(const Outcome& outcome, int ply) {
  depth_ = std::max(depth_, ply);
  Node& node = nodes_.emplace_back(Node{outcome, ply});
  Position position = outcome.position;
  // Column by column, since boards that differ only in the dropped disc are cheap to value in turn.
  for (int column = 0; column < kColumns; ++column) {
    for (int i = 0; i < kDiscs && position.board.is_open(column); ++i) {
      position.next_disc = static_cast<std::uint8_t>(i + 1);
      outcomes_.request(position, column, kDiscs, node.choices[i].branches[column].move);
    }
  }
  outcomes_.finish();
  for (Choice& choice : node.choices) {
    begin(choice, ply);
    choice.comparison = compare_below_root(choice.estimates, settings_);
    choice.first_value = choice.comparison.value;
  }
  back_up(node);
  if (settings_.ply_share != 0) learn_ply(node);
  return static_cast<int>(nodes_.size()) - 1;
}

// A weak leaf can misjudge a whole position, so that each further ply gains much the same in every
// column. That is taken off, or the column that has been searched deepest would get it alone.
// Its posterior mean is common = sum × ply_share / (boards × ply_share + 1 - ply_share).
void Tree::learn_ply(const Node& node) {
  Ply& ply = plies_[node.ply];
  ply.sum += node.gain + ply.common;
  const auto boards = static_cast<unsigned>(++ply.boards);
  if (boards % std::max(std::bit_floor(boards) / 2, 1U) != 0)
    return;  // it is revised ever more seldom
  ply.common =
      ply.sum * settings_.ply_share / (boards * settings_.ply_share + 1 - settings_.ply_share);
  is_stale_ = true;
}

void Tree::reassess(Choice& choice, int ply) {
  for (int column = 0; column < kColumns; ++column) {
    if (choice.estimates[column].expanded == 0) continue;
    for (const Outcome& outcome : outcomes_.of(choice.branches[column].move)) {
      if (outcome.node == kNoNode) continue;
      Node& node = nodes_[outcome.node];
      for (Choice& inner : node.choices) {
        if (!inner.is_followed) continue;
        reassess(inner, ply + 1);
        inner.comparison = compare_below_root(inner.estimates, settings_);
      }
      back_up(node);
    }
    assess(choice, column, ply);
  }
}

// A disc that pops as it lands often leaves the same board in several columns.
void Tree::begin(Choice& choice, int ply) {
  const auto same = [&](const MoveOutcomes& a, const MoveOutcomes& b) {
    const auto board_of = [](const Outcome& outcome) { return outcome.position.board; };
    return a.mean == b.mean &&
           std::ranges::equal(outcomes_.of(a), outcomes_.of(b), {}, board_of, board_of);
  };
  for (int column = 0; column < kColumns; ++column) {
    Branch& branch = choice.branches[column];
    if (branch.move.samples == 0) continue;
    for (int other = 0; other < column; ++other) {
      if (choice.estimates[other].plays && same(branch.move, choice.branches[other].move))
        branch.twin = other;
    }
    if (branch.twin == kNoColumn) assess(choice, column, ply);
  }
}

void Tree::assess(Choice& choice, int column, int ply) {
  Branch& branch = choice.branches[column];
  const MoveOutcomes& move = branch.move;
  const std::span<const Outcome> outcomes = outcomes_.of(move);
  ColumnEstimate& estimate = choice.estimates[column];
  estimate = {.plays = true, .quiet = move.is_quiet(), .known = move.mean};
  const auto offer = [&](int outcome, double benefit) {
    if (benefit <= estimate.benefit) return;
    estimate.benefit = benefit;
    branch.next_outcome = outcome;
  };

  // The variance of the mean is a measured share of the samples' own. From 49 on, it falls as 1 /
  // n.
  if (!move.is_exact()) {
    estimate.sampling_variance =
        move.variance * (move.samples < kSampleSet
                             ? settings_.noise_7
                             : settings_.noise_49 * kSampleSet / move.samples);
    if (move.samples < kMostSamples) {
      offer(kMoreSamples, settings_.sample_weight * estimate.sampling_variance /
                              (more_samples(move.samples) - move.samples));
    }
  }

  double sum_of_squares = 0;
  double largest = 0;
  int least_certain = 0;
  for (const Outcome& outcome : outcomes) {
    const double deviation = settings_.error_scale * outcome.error;
    if (outcome.node != kNoNode) {
      estimate.known += outcome.share * nodes_[outcome.node].gain;
      estimate.z_sum += nodes_[outcome.node].gain / deviation;
      ++estimate.expanded;
      continue;
    }
    const double weighted = outcome.share * deviation;
    estimate.unexpanded_sd += weighted;
    sum_of_squares += weighted * weighted;
    if (weighted > largest) {
      largest = weighted;
      least_certain = static_cast<int>(&outcome - outcomes.data());
    }
  }

  // The posterior of the move's `group` part (see column_comparison.h), after n expanded boards:
  //
  //   shrinkage       = group_share / (n × group_share + own_share), the weight of each one's z
  //   shared_variance = shrinkage × own_share, what is still unknown of that part
  //   search_variance = own_share × sum((share × sd)²) + shared_variance × unexpanded_sd²
  //
  // The part that the quiet moves share is left out, since it does not separate them.
  const double group_share = move.is_quiet() ? 0 : settings_.move_share;
  const double own_share =
      1 - settings_.choice_share - (move.is_quiet() ? settings_.quiet_share : group_share);
  const double shrinkage = group_share / (estimate.expanded * group_share + own_share);
  const double shared_variance = shrinkage * own_share;
  estimate.search_variance = sum_of_squares * own_share +
                             estimate.unexpanded_sd * estimate.unexpanded_sd * shared_variance;
  if (ply < kMaxDepth) {
    // Expanding a board shows a z of variance shared_variance + own_share. Each unit of that z
    // moves the column by `effect`: directly by `largest`, and further through the other boards.
    const double effect =
        largest + (estimate.unexpanded_sd - largest) * shrinkage / (shrinkage + 1);
    offer(least_certain, effect * effect * (shared_variance + own_share) / kBoardsToExpand);
  }
  // Likewise, a change in an expanded board's gain moves the column by `weight` times as much.
  for (int i = 0; i < std::ssize(outcomes) && estimate.expanded != 0; ++i) {
    const Outcome& outcome = outcomes[i];
    if (outcome.node == kNoNode) continue;
    const double weight = outcome.share + estimate.unexpanded_sd * shrinkage /
                                              (settings_.error_scale * outcome.error);
    estimate.search_variance += weight * weight * nodes_[outcome.node].variance;
    offer(i, weight * weight * nodes_[outcome.node].benefit);
  }
}

// gain     = mean(the seven discs' values) - leaf value - drift × sd - the ply's common gain
// variance = inner_variance × sum(the seven discs' variances) / 7²
void Tree::back_up(Node& node) const {
  constexpr double kWeight = 1.0 / kDiscs;
  node.gain = -node.board.value - settings_.drift * settings_.error_scale * node.board.error -
              plies_[node.ply].common;
  node.variance = node.benefit = 0;
  for (int i = 0; i < kDiscs; ++i) {
    const ColumnComparison& comparison = node.choices[i].comparison;
    node.gain += kWeight * comparison.value;
    node.variance += kWeight * kWeight * settings_.inner_variance * comparison.variance;
    if (kWeight * kWeight * comparison.benefit > node.benefit) {
      node.benefit = kWeight * kWeight * comparison.benefit;
      node.most_promising = i;
    }
  }
  if (settings_.board_share != 0) share_between_discs(node);
}

// What a weak leaf misses on a board, it goes on missing whichever disc comes. So the discs that
// have not been followed a ply further are credited with a part of what the others found, and
// following one tells of them all. Each of them gets found × shrinkage, where
// shrinkage = board_share / (followed × board_share + 1 - board_share).
void Tree::share_between_discs(Node& node) const {
  int followed = 0;
  double found = 0;
  double variance = 0;  // of the others
  for (const Choice& choice : node.choices) {
    followed += choice.is_followed ? 1 : 0;
    if (choice.is_followed) found += choice.comparison.value - choice.first_value;
    if (!choice.is_followed) variance += choice.comparison.variance;
  }
  const double share = settings_.board_share;
  const double others = static_cast<double>(kDiscs - followed) / kDiscs;
  const double shrinkage = share / (followed * share + 1 - share);
  node.gain += found * shrinkage * others;
  node.variance += settings_.inner_variance * variance / kDiscs * others * shrinkage * (1 - share);

  const double weight_if_followed = 1.0 / kDiscs + others * shrinkage;
  const double weight_if_next =
      1.0 / kDiscs + (others - 1.0 / kDiscs) * shrinkage / (1 + shrinkage);
  node.benefit = 0;
  for (int i = 0; i < kDiscs; ++i) {
    const double weight = node.choices[i].is_followed ? weight_if_followed : weight_if_next;
    if (weight * weight * node.choices[i].comparison.benefit > node.benefit) {
      node.benefit = weight * weight * node.choices[i].comparison.benefit;
      node.most_promising = i;
    }
  }
}

}  // namespace drop7
