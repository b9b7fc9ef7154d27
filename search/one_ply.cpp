#include "search/one_ply.h"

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
    finish_actions();
  };
  run_until(race.first);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    running[i] = contenders(choices[i], race.margin);
    if (race.only_chooses && std::has_single_bit(running[i])) running[i] = 0;
  }
  run_until(race.most);
}

double OnePly::gain(Position position, std::uint32_t seed, const Race& how,
                    std::array<Choice, kDiscs>& choices) {
  position.next_disc = 1;
  double sum = -static_value(position);
  race(position, kEveryColumn, seed, how, choices);
  for (const Choice& choice : choices) sum += choice[best_column(choice)].value() / kDiscs;
  return sum;
}

double OnePly::sampled_value(const Position& position, int column, std::uint32_t seed,
                             int samples) {
  Action action;
  request(position, column, seed, samples, action);
  finish_actions();
  return action.value();
}

std::uint32_t OnePly::look_at(const Position& position) {
  const std::uint32_t board = memo_.ask(memo_.prepare(position));
  memo_.evaluate();
  ++work_;
  return board;
}

void OnePly::request(const Position& position, int column, std::uint32_t seed, int until,
                     SampledMove& move) {
  const int had = move.samples;
  while (move.samples < until && !move.is_exact()) {
    Position result = position;
    const MoveResult played = play_move(result, column, BalancedReveals(seed, move.samples++));
    move.most_revealed = std::max(move.most_revealed, static_cast<std::int8_t>(played.revealed));
    samples_.push_back({played.over ? kGameOver : 0, played.points});
    if (!played.over) questions_.push_back(memo_.prepare(result));
    work_ += played.over ? 1 : 2;
  }
  if (move.samples != had) requests_.emplace_back(&move, move.samples - had);
}

void OnePly::value_samples() {
  auto question = questions_.begin();
  for (Sample& sample : samples_) {
    if (sample.board != kGameOver) sample.board = memo_.ask(*question++);
  }
  questions_.clear();
  memo_.evaluate();
}

// Stored values depend on the order of the sum: all the points, and then the boards.
void OnePly::finish_actions() {
  finish<Action>([this](Action& action, std::span<const Sample> samples) {
    for (const Sample& sample : samples) action.sum += sample.points;
    for (const Sample& sample : samples) {
      if (sample.board != kGameOver) action.sum += value(sample.board);
    }
  });
}

}  // namespace drop7
