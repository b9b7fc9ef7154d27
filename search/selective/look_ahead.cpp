#include "search/selective/look_ahead.h"

#include <algorithm>

#include "base/runtime/host.h"
#include "search/root.h"

namespace drop7 {
namespace {

// The size of part `index`, when `count` things are shared out as evenly as can be.
int share_of(int count, int parts, int index) { return (count + parts - 1 - index) / parts; }

}  // namespace

double LookAhead::correction(const Position& position, int column, const Action& action, int depth,
                             int paths) {
  const int turn = static_cast<int>(seed_of(position) % kDiscs);
  const Gains gains = follow_move(position, column, action, {paths, depth - 1, turn});
  double sum = 0;
  for (int ply = 0; ply < depth - 1; ++ply) {
    const auto [mean, covered, boards] = gains[ply];
    if (boards == 0) continue;
    // The boards not seen are taken to gain less. Those of one move are the most alike.
    const double doubt = ply == 0 ? settings_.doubt / 4 : settings_.doubt;
    sum += mean * (covered + (1 - covered) * boards / (boards + doubt));
  }
  return sum;
}

// Paths part by their reveals first, and by their discs only if there are more of them than boards.
LookAhead::Gains LookAhead::follow_move(const Position& position, int column, const Action& action,
                                        Paths paths) {
  const int outcomes = action.most_revealed == 0   ? 1
                       : action.most_revealed == 1 ? kDiscs
                                                   : std::max(kDiscs * kDiscs, paths.count);
  const int boards = std::min(outcomes, paths.count);
  const std::uint32_t seed = seed_of(position) + position.next_disc;
  Gains gains{};
  for (int sample = 0; sample < boards && !exhausted_; ++sample) {
    Position next = position;
    if (play_move(next, column, BalancedReveals(seed, sample)).over) {
      for (PlyGain& ply : gains) ply.covered += 1.0 / outcomes;
      continue;
    }
    next = {canonical(next.board), 1, next.moves_until_rise};
    const Node& node = expanded(next);
    gains[0].mean += node.gain / boards;
    gains[0].covered += 1.0 / outcomes;
    ++gains[0].boards;

    const int count = share_of(paths.count, boards, sample);
    const int discs = paths.plies == 1 ? 0 : std::min(kDiscs, count);
    for (int i = 0; i < discs; ++i) {
      // The discs rotate, so that each ply sees them all evenly, and each pair of plies every pair.
      const int index = (paths.turn + sample + sample / kDiscs + 3 * i) % kDiscs;
      const int turn = (3 * paths.turn + index + sample) % kDiscs;
      next.next_disc = static_cast<std::uint8_t>(index + 1);
      const Gains later = follow_choice(next, node.choices[index],
                                        {share_of(count, discs, i), paths.plies - 1, turn});
      for (int ply = 1; ply < paths.plies; ++ply) {
        gains[ply].mean += later[ply - 1].mean / (boards * discs);
        gains[ply].covered += later[ply - 1].covered / (outcomes * kDiscs);
        gains[ply].boards += later[ply - 1].boards;
      }
    }
  }
  return gains;
}

// Close columns are looked at one ply deeper, and the paths go on through the best of them. The
// others no longer count: much of a gain is common to all the columns.
LookAhead::Gains LookAhead::follow_choice(const Position& position, const Choice& choice,
                                          Paths paths) {
  const int first = best_column(choice);
  ColumnSet waiting = contenders(choice, settings_.inner_margin * kRisePoints);
  int chosen = first;
  double greatest = 0;
  Gains gains{};
  for (int taken = 0; taken < count_of(settings_.inner_width) && waiting != 0; ++taken) {
    const int column = best_column(choice, waiting);
    waiting &= ~(1 << column);
    const Gains near = follow_move(position, column, choice[column], {paths.count, 1, paths.turn});
    const double value = choice[column].value() + near[0].mean;
    if (taken == 0 || value > greatest) {
      chosen = column;
      greatest = value;
      gains = near;
    }
  }
  if (paths.plies > 1) gains = follow_move(position, chosen, choice[chosen], paths);
  gains[0].mean = greatest - choice[first].value();
  return gains;
}

const LookAhead::Node& LookAhead::expanded(const Position& position) {
  const auto [entry, is_new] = nodes_.try_emplace(position);
  Node& node = entry->second;
  if (!is_new) return node;

  const Race race{count_of(settings_.inner_first), count_of(settings_.inner_samples),
                  settings_.race_margin * kRisePoints};
  node.gain = one_ply_.gain(position, seed_of(position), race, node.choices);

  if (one_ply_.work() > kUninterruptedWork && stop_requested()) {
    throw Interrupted("interrupted in the middle of a search");
  }
  exhausted_ = static_cast<double>(one_ply_.work()) > settings_.max_work ||
               (settings_.move_ms > 0 && clock_.seconds() * 1000 > settings_.move_ms);
  return node;
}

}  // namespace drop7
