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
  while ((choice.contest = root_contest(choice.contenders, settings_)).benefit > price &&
         has_budget()) {
    step(root.position(), choice, 1);
    if (std::exchange(is_stale_, false)) reassess(choice, 1);
  }

  ColumnValues values;
  for (int column = 0; column < kColumns; ++column) {
    const int twin = choice.branches[column].twin;
    if (contains(root.columns(), column))
      values[column] = choice.contest.values[twin == kNoColumn ? column : twin] * kRisePoints;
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
    for (int i = 0; i < kDiscs; ++i) board.values[i] = node.choices[i].contest.value * kRisePoints;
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
  const int column = choice.contest.most_promising;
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
    inner.contest = inner_contest(inner.contenders, settings_);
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
    choice.contest = inner_contest(choice.contenders, settings_);
    choice.first_value = choice.contest.value;
  }
  back_up(node);
  if (settings_.ply_share != 0) learn_ply(node);
  return static_cast<int>(nodes_.size()) - 1;
}

// A weak leaf can misjudge a whole position, so that each further ply gains much the same in every
// column. That is taken off, or the column that has been searched deepest would get it alone.
void Tree::learn_ply(const Node& node) {
  Ply& ply = plies_[node.ply];
  ply.sum += node.gain + ply.common;
  const auto boards = static_cast<unsigned>(++ply.boards);
  if (boards % std::max(std::bit_floor(boards) / 2, 1U) != 0) return;  // ever more seldom
  ply.common =
      ply.sum * settings_.ply_share / (boards * settings_.ply_share + 1 - settings_.ply_share);
  is_stale_ = true;
}

void Tree::reassess(Choice& choice, int ply) {
  for (int column = 0; column < kColumns; ++column) {
    if (choice.contenders[column].expanded == 0) continue;
    for (const Outcome& outcome : outcomes_.of(choice.branches[column].move)) {
      if (outcome.node == kNoNode) continue;
      Node& node = nodes_[outcome.node];
      for (Choice& inner : node.choices) {
        if (!inner.is_followed) continue;
        reassess(inner, ply + 1);
        inner.contest = inner_contest(inner.contenders, settings_);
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
      if (choice.contenders[other].plays && same(branch.move, choice.branches[other].move))
        branch.twin = other;
    }
    if (branch.twin == kNoColumn) assess(choice, column, ply);
  }
}

void Tree::assess(Choice& choice, int column, int ply) {
  Branch& branch = choice.branches[column];
  const MoveOutcomes& move = branch.move;
  const std::span<const Outcome> outcomes = outcomes_.of(move);
  Contender& contender = choice.contenders[column];
  contender = {.plays = true, .quiet = move.is_quiet(), .known = move.mean};
  const auto offer = [&](int outcome, double benefit) {
    if (benefit <= contender.benefit) return;
    contender.benefit = benefit;
    branch.next_outcome = outcome;
  };

  if (!move.is_exact()) {
    contender.noise = move.variance * (move.samples < kSampleSet
                                           ? settings_.noise_7
                                           : settings_.noise_49 * kSampleSet / move.samples);
    if (move.samples < kMostSamples) {
      offer(kMoreSamples, settings_.sample_weight * contender.noise /
                              (more_samples(move.samples) - move.samples));
    }
  }

  double unseen_squares = 0;
  double largest = 0;
  int doubted_most = 0;
  for (const Outcome& outcome : outcomes) {
    const double deviation = settings_.error_scale * outcome.error;
    if (outcome.node != kNoNode) {
      contender.known += outcome.share * nodes_[outcome.node].gain;
      contender.surprise += nodes_[outcome.node].gain / deviation;
      ++contender.expanded;
      continue;
    }
    const double weighted = outcome.share * deviation;
    contender.unseen += weighted;
    unseen_squares += weighted * weighted;
    if (weighted > largest) {
      largest = weighted;
      doubted_most = static_cast<int>(&outcome - outcomes.data());
    }
  }

  // An expanded board also tells of the part that the move's boards share. The part that the quiet
  // moves share is left out, since it does not separate them.
  const double shared = move.is_quiet() ? 0 : settings_.move_share;
  const double own =
      1 - settings_.choice_share - (move.is_quiet() ? settings_.quiet_share : shared);
  const double told = shared / (contender.expanded * shared + own);
  const double still_shared = told * own;
  contender.doubt = unseen_squares * own + contender.unseen * contender.unseen * still_shared;
  if (ply < kMaxDepth) {
    const double effect = largest + (contender.unseen - largest) * told / (told + 1);
    offer(doubted_most, effect * effect * (still_shared + own) / kBoardsToExpand);
  }
  for (int i = 0; i < std::ssize(outcomes) && contender.expanded != 0; ++i) {
    const Outcome& outcome = outcomes[i];
    if (outcome.node == kNoNode) continue;
    const double weight =
        outcome.share + contender.unseen * told / (settings_.error_scale * outcome.error);
    contender.doubt += weight * weight * nodes_[outcome.node].variance;
    offer(i, weight * weight * nodes_[outcome.node].benefit);
  }
}

void Tree::back_up(Node& node) const {
  constexpr double kWeight = 1.0 / kDiscs;
  node.gain = -node.board.value - settings_.drift * settings_.error_scale * node.board.error -
              plies_[node.ply].common;
  node.variance = node.benefit = 0;
  for (int i = 0; i < kDiscs; ++i) {
    const Contest& contest = node.choices[i].contest;
    node.gain += kWeight * contest.value;
    node.variance += kWeight * kWeight * settings_.inner_variance * contest.variance;
    if (kWeight * kWeight * contest.benefit > node.benefit) {
      node.benefit = kWeight * kWeight * contest.benefit;
      node.most_promising = i;
    }
  }
  if (settings_.board_share != 0) share_between_discs(node);
}

// What a weak leaf misses on a board, it goes on missing whichever disc comes. So the discs that
// have not been followed a ply further are credited with a part of what the others found, and
// following one tells of them all.
void Tree::share_between_discs(Node& node) const {
  int followed = 0;
  double found = 0;
  double variance = 0;  // of the others
  for (const Choice& choice : node.choices) {
    followed += choice.is_followed ? 1 : 0;
    if (choice.is_followed) found += choice.contest.value - choice.first_value;
    if (!choice.is_followed) variance += choice.contest.variance;
  }
  const double share = settings_.board_share;
  const double others = static_cast<double>(kDiscs - followed) / kDiscs;
  const double told = share / (followed * share + 1 - share);
  node.gain += found * told * others;
  node.variance += settings_.inner_variance * variance / kDiscs * others * told * (1 - share);

  const double weight_if_followed = 1.0 / kDiscs + others * told;
  const double weight_if_next = 1.0 / kDiscs + (others - 1.0 / kDiscs) * told / (1 + told);
  node.benefit = 0;
  for (int i = 0; i < kDiscs; ++i) {
    const double weight = node.choices[i].is_followed ? weight_if_followed : weight_if_next;
    if (weight * weight * node.choices[i].contest.benefit > node.benefit) {
      node.benefit = weight * weight * node.choices[i].contest.benefit;
      node.most_promising = i;
    }
  }
}

}  // namespace drop7
