#include "search/tree/outcomes.h"

namespace drop7 {
namespace {

constexpr double kPerPoint = 1.0 / kRisePoints;

}  // namespace

void Outcomes::finish() {
  one_ply_.finish<MoveOutcomes>([this](auto& move, auto samples) { summarise(move, samples); });
}

Outcome Outcomes::outcome_of(std::uint32_t board, double share) const {
  return {one_ply_.memo().position(board), share, one_ply_.value(board) * kPerPoint,
          one_ply_.memo().error(board) * kPerPoint};
}

void Outcomes::summarise(MoveOutcomes& move, std::span<const OnePly::Sample> samples) {
  if (move.is_quiet() &&
      samples.front().board != OnePly::kGameOver) {  // as three moves in four are
    move.first_outcome = static_cast<std::uint32_t>(outcomes_.size());
    move.outcome_count = 1;
    move.mean = samples.front().points * kPerPoint +
                outcomes_.emplace_back(outcome_of(samples.front().board, 1)).value;
    return;
  }
  const MoveOutcomes before = move;
  const double share = 1.0 / move.samples;
  move.first_outcome = static_cast<std::uint32_t>(outcomes_.size());
  boards_.clear();
  double sum = 0;
  double squares = 0;
  for (const auto [board, points] : samples) {
    double value = points * kPerPoint;
    if (board != OnePly::kGameOver) {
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

  for (const Outcome& known : of(before)) {
    if (known.node == kNoNode) continue;
    const auto now = of(move);
    const auto same = std::ranges::find(now, known.position.board,
                                        [](const Outcome& each) { return each.position.board; });
    if (same != now.end()) same->node = known.node;
  }
}

}  // namespace drop7
