#include "search/one_ply.h"

#include <algorithm>
#include <bit>

#include "drop7/strata.h"

namespace drop7 {
ColumnSet contenders(const Choice& choice, double margin) {
  const int best = best_column(choice);
  if (best == kNoColumn) return 0;
  const double least = choice[best].value() - margin;
  ColumnSet close = 0;
  for (int column = 0; column < kColumns; ++column) {
    if (choice[column].samples != 0 && choice[column].value() >= least) close |= 1 << column;
  }
  return close;
}

int best_column(const Choice& choice, ColumnSet among) {
  int best = kNoColumn;
  double greatest = 0;
  for (const int column : kColumnOrder) {
    if (choice[column].samples == 0 || (among >> column & 1) == 0) continue;
    const double value = choice[column].value();
    if (best == kNoColumn || value > greatest) {
      best = column;
      greatest = value;
    }
  }
  return best;
}

void OnePly::race(Position position, ColumnSet allowed, std::uint32_t seed, const Race& race,
                  std::span<Choice> choices) {
  const int first_disc = position.next_disc;
  std::array<ColumnSet, kDiscs> running{};
  running.fill(allowed);
  // Column by column, since boards that differ only in the dropped disc are cheap to value in turn.
  const auto run_until = [&](int samples) {
    for (int column = 0; column < kColumns; ++column) {
      if (!position.board.is_open(column)) continue;
      for (std::size_t i = 0; i < choices.size(); ++i) {
        position.next_disc = static_cast<std::uint8_t>(first_disc + i);
        if ((running[i] >> column & 1) != 0) {
          request(position, column, seed + position.next_disc, samples, choices[i][column]);
        }
      }
    }
    value_requests();
  };
  run_until(race.first);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    running[i] = contenders(choices[i], race.margin);
    if (race.only_chooses && std::has_single_bit(running[i])) running[i] = 0;
  }
  run_until(race.most);
}

double OnePly::sampled_value(const Position& position, int column, std::uint32_t seed,
                             int samples) {
  Action action;
  request(position, column, seed, samples, action);
  value_requests();
  return action.value();
}

double OnePly::static_value(const Position& position) {
  const std::uint32_t board = memo_.ask(position);
  memo_.evaluate();
  ++work_;
  return std::max(memo_.value(board), 0.0);
}

void OnePly::request(const Position& position, int column, std::uint32_t seed, int until,
                     Action& action) {
  while (action.samples < until && !action.is_exact()) {
    Position result = position;
    const MoveResult move = play_move(result, column, BalancedReveals(seed, action.samples++));
    action.sum += move.points;
    action.most_revealed = std::max(action.most_revealed, static_cast<std::int8_t>(move.revealed));
    ++work_;
    if (!move.over) requests_.push_back({&action, memo_.ask(result)});
  }
}

void OnePly::value_requests() {
  memo_.evaluate();
  for (const auto& [action, board] : requests_) action->sum += std::max(memo_.value(board), 0.0);
  work_ += requests_.size();
  requests_.clear();
}

}  // namespace drop7
