#include "search/tree/sampler.h"

#include <algorithm>

#include "search/one_ply.h"

namespace drop7 {
namespace {

constexpr double kPerPoint = 1.0 / kRisePoints;

}  // namespace

void MoveSampler::request(const Position& position, int column, int samples, SampledMove& move) {
  const std::uint32_t seed = sample_seed(position) + position.next_disc;
  move.samples = 0;
  do {
    Position result = position;
    const MoveResult played = play_move(result, column, BalancedReveals(seed, move.samples++));
    move.most_revealed = std::max(move.most_revealed, played.revealed);
    samples_.push_back({played.over ? kGameOver : memo_.ask(result), played.points});
    work_ += played.over ? 1 : 2;
  } while (move.samples < samples && !move.is_quiet());
  waiting_.push_back(&move);
}

void MoveSampler::finish() {
  memo_.evaluate();
  std::span<const Sample> left = samples_;
  for (SampledMove* move : waiting_) {
    summarise(left.first(move->samples), *move);
    left = left.subspan(move->samples);
  }
  waiting_.clear();
  samples_.clear();
}

Outcome MoveSampler::outcome_at(const Position& position) {
  const std::uint32_t board = memo_.ask(position);
  memo_.evaluate();
  ++work_;
  return outcome_of(board, 1);
}

// No board is worth less than a finished game.
Outcome MoveSampler::outcome_of(std::uint32_t board, double share) const {
  return {memo_.position(board), share, std::max(memo_.value(board), 0.0) * kPerPoint,
          memo_.error(board) * kPerPoint};
}

void MoveSampler::summarise(std::span<const Sample> samples, SampledMove& move) {
  if (move.is_quiet() && samples.front().board != kGameOver) {  // as three moves in four are
    move.first_outcome = static_cast<std::uint32_t>(outcomes_.size());
    move.outcome_count = 1;
    move.mean = samples.front().points * kPerPoint +
                outcomes_.emplace_back(outcome_of(samples.front().board, 1)).value;
    return;
  }
  const SampledMove before = move;
  const double share = 1.0 / move.samples;
  move.first_outcome = static_cast<std::uint32_t>(outcomes_.size());
  boards_.clear();
  double sum = 0;
  double squares = 0;
  for (const auto [board, points] : samples) {
    double value = points * kPerPoint;
    if (board != kGameOver) {
      const auto index = std::ranges::find(boards_, board) - boards_.begin();
      if (index == std::ssize(boards_)) {
        boards_.push_back(board);
        outcomes_.push_back(outcome_of(board, 0));
      }
      Outcome& outcome = outcomes_[move.first_outcome + index];
      outcome.share += share;
      value += outcome.value;
    }
    sum += value;
    squares += value * value;
  }
  move.outcome_count = static_cast<std::uint32_t>(boards_.size());
  move.mean = sum * share;
  move.variance = std::max(squares * share - move.mean * move.mean, 0.0);

  for (const Outcome& known : outcomes(before)) {
    if (known.node == kNoNode) continue;
    const auto now = outcomes(move);
    const auto same = std::ranges::find(now, known.position.board,
                                        [](const Outcome& each) { return each.position.board; });
    if (same != now.end()) same->node = known.node;
  }
}

}  // namespace drop7
