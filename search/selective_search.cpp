#include "search/selective_search.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>

#include "search/one_ply.h"
#include "search/root.h"
#include "store/interrupt.h"
#include "store/progress.h"

namespace drop7 {
namespace {

// Shorter searches finish, so that their callers can stop between moves.
constexpr std::uint64_t kUninterruptedWork = 1'000'000;

int count_of(double setting) { return static_cast<int>(std::lround(setting)); }

std::uint32_t sample_seed(const Position& position) {
  return static_cast<std::uint32_t>(PositionHash()(position));
}

// A canonical board between moves. Its value at depth k is the mean, over the seven discs, of the
// best column's value at depth k; taking every disc leaves no disc luck in a correction.
struct Node {
  int depth = 0;
  std::array<double, kMaxDepth> values{};  // by depth; the leaf's at 0
  std::array<Choice, kDiscs> choices{};
};

// Which of a choice's columns go one ply deeper, and on how many samples.
struct Selection {
  int width;
  double margin;
  int boards;
};

// One decision.
class SelectiveSearch {
 public:
  SelectiveSearch(const Leaf& leaf, const SelectiveSettings& settings)
      : settings_(settings), one_ply_(leaf) {}

  Decision decide(const Root& root) {
    const Position& position = root.position();
    const int samples = count_of(settings_.samples_1);
    Choice choice;
    one_ply_.race(position, root.columns(), sample_seed(position),
                  {std::min(samples, kDiscs), samples, 3 * kRisePoints}, {&choice, 1});
    int depth = 1;
    while (depth < count_of(settings_.depth)) {
      const Selection selection = root_selection(depth + 1);
      if (std::has_single_bit(contenders(choice, selection.margin))) break;
      Choice deeper = choice;
      deepen_choice(position, sample_seed(position), deeper, depth + 1, selection);
      if (exhausted_) break;
      choice = deeper;
      ++depth;
    }
    ColumnValues values;
    for (int column = 0; column < kColumns; ++column) {
      if (choice[column].samples != 0) values[column] = choice[column].value();
    }
    Decision decision = root.choose(values);
    decision.work = one_ply_.work();
    decision.depth = depth;
    return decision;
  }

 private:
  Selection root_selection(int depth) const {
    const std::array margins = {settings_.margin_2, settings_.margin_3, settings_.margin_4};
    const std::array samples = {settings_.samples_2, settings_.samples_3, settings_.samples_4};
    const int ply = std::min(depth, 4) - 2;
    return {kColumns, margins[ply] * kRisePoints, count_of(samples[ply])};
  }

  // Best first, so that a column whose value falls on a closer look makes room for the next.
  void deepen_choice(Position position, std::uint32_t seed, Choice& choice, int depth,
                     const Selection& selection) {
    ColumnSet waiting = kEveryColumn;
    for (int taken = 0; taken < selection.width; ++taken) {
      const int column = best_column(choice, waiting);
      if (column == kNoColumn ||
          choice[column].value() < choice[best_column(choice)].value() - selection.margin) {
        return;
      }
      waiting &= ~(1 << column);
      deepen_action(position, column, seed + position.next_disc, choice[column], depth,
                    selection.boards);
    }
  }

  void deepen_action(const Position& position, int column, std::uint32_t seed, Action& action,
                     int depth, int boards) {
    if (action.is_exact()) boards = std::min<int>(boards, action.samples);
    double gain = 0;
    for (int sample = 0; sample < boards && !exhausted_; ++sample) {
      Position result = position;
      if (play_move(result, column, BalancedReveals(seed, sample)).over) continue;
      const Node& child =
          searched({canonical(result.board), 1, result.moves_until_rise}, depth - 1);
      gain += child.values[depth - 1] - child.values[action.depth - 1];
    }
    action.correction += gain / boards;
    action.depth = static_cast<std::int8_t>(depth);
  }

  // Once the search is exhausted, values are meaningless.
  const Node& searched(Position position, int depth) {
    Node& node = nodes_[position];
    const std::uint32_t seed = sample_seed(position);
    if (node.depth == 0) {
      node.values[0] = one_ply_.static_value(position);
      one_ply_.race(position, kEveryColumn, seed,
                    {count_of(settings_.inner_first), count_of(settings_.inner_samples),
                     settings_.race_margin * kRisePoints},
                    node.choices);
      close_ply(node, 1);
      if (one_ply_.work() > kUninterruptedWork && interrupt_requested()) {
        throw Interrupted("interrupted in the middle of a search");
      }
      exhausted_ = static_cast<double>(one_ply_.work()) > settings_.max_work ||
                   (settings_.move_ms > 0 && clock_.seconds() * 1000 > settings_.move_ms);
    }
    const Selection selection{count_of(settings_.inner_width), settings_.inner_margin * kRisePoints,
                              count_of(settings_.inner_boards)};
    for (int ply = node.depth + 1; ply <= depth; ++ply) {
      for (int disc = 1; disc <= kDiscs; ++disc) {
        position.next_disc = static_cast<std::uint8_t>(disc);
        deepen_choice(position, seed, node.choices[disc - 1], ply, selection);
      }
      close_ply(node, ply);
    }
    return node;
  }

  static void close_ply(Node& node, int ply) {
    double sum = 0;
    for (const Choice& choice : node.choices) sum += choice[best_column(choice)].value();
    node.values[ply] = sum / kDiscs;
    node.depth = ply;
  }

  const SelectiveSettings& settings_;
  OnePly one_ply_;
  Stopwatch clock_;
  bool exhausted_ = false;
  std::unordered_map<Position, Node, PositionHash> nodes_;
};

}  // namespace

Decision selective_search(const Leaf& leaf, const SelectiveSettings& settings,
                          const Position& position, ColumnSet allowed) {
  const Root root(position, allowed);
  return root.columns() == 0 ? Decision{} : SelectiveSearch(leaf, settings).decide(root);
}

}  // namespace drop7
