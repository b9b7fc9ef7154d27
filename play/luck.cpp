#include "play/luck.h"

#include <array>
#include <cmath>
#include <vector>

#include "drop7/strata.h"
#include "play/block.h"
#include "stats/statistics.h"

namespace drop7 {
namespace {

// Reveals are sampled in sets of seven, in which each reveal takes every number once. One set picks
// each disc's best column. Fresh sets then value it, so that the noise that won the comparison is
// not mistaken for luck. The dealt disc's error counts seven times as much, and gets more of them.
struct SampleSets {
  std::uint32_t first;
  std::uint32_t count;
};
constexpr SampleSets kChoosingSets{0, 1};
constexpr SampleSets kOtherDiscSets{1, 1};
constexpr SampleSets kDealtDiscSets{2, 4};
constexpr std::uint32_t kSetsPerMove = 8;

// The mean of points + V over the outcomes of several drops on one board, judged in one batch.
class Appraisal {
 public:
  Appraisal(const Position& position, std::uint32_t stream) : position_(position), stream_(stream) {
    boards_.reserve(kUsualBoards);
    outcomes_.reserve(kUsualBoards);
  }

  // Each returns the index of its mean in the result of judge().
  std::size_t add_drop(int disc, int column, SampleSets sets) {
    const std::size_t index = start_mean();
    for (std::uint32_t set = sets.first; set < sets.first + sets.count; ++set) {
      const std::uint32_t node = mix(stream_ + set * kGoldenStep);
      for (std::uint32_t sample = 0; sample < kDiscs; ++sample) {
        Position child = position_;
        child.next_disc = static_cast<std::uint8_t>(disc);
        const MoveResult result = play_move(child, column, ChanceSample(node, sample, kDiscs));
        add_outcome(child, result);
        if (result.revealed == 0) return index;  // then no sample would differ
      }
    }
    return index;
  }
  std::size_t add_played(const PlayedMove& move) {
    const std::size_t index = start_mean();
    add_outcome(move.after, move.result);
    return index;
  }

  std::vector<double> judge(const Leaf& leaf) {
    std::vector<double> values(boards_.size());
    leaf.evaluate(boards_, values);
    for (std::size_t i = 0; i < values.size(); ++i) sums_[outcomes_[i]] += values[i];
    for (std::size_t i = 0; i < sums_.size(); ++i) sums_[i] /= counts_[i];
    return std::move(sums_);
  }

 private:
  static constexpr std::size_t kUsualBoards = 192;

  std::size_t start_mean() {
    sums_.push_back(0);
    counts_.push_back(0);
    return sums_.size() - 1;
  }

  void add_outcome(Position child, const MoveResult& result) {
    sums_.back() += result.points;
    ++counts_.back();
    if (result.over) return;  // a lost game is worth 0
    child.next_disc = 1;      // V is of the board alone, whatever the judge reads
    boards_.push_back(child);
    outcomes_.push_back(sums_.size() - 1);
  }

  Position position_;
  std::uint32_t stream_;
  std::vector<Position> boards_;
  std::vector<std::size_t> outcomes_;  // the mean that each board belongs to
  std::vector<double> sums_;
  std::vector<int> counts_;
};

// The judge's column for each disc. It must not depend on which disc was dealt.
std::array<int, kDiscs> best_columns(const Position& position, std::uint32_t stream,
                                     const Leaf& judge) {
  Appraisal appraisal(position, stream);
  std::vector<int> open;
  for (const int column : kColumnOrder) {
    if (!position.board.is_open(column)) continue;
    open.push_back(column);
    for (int disc = 1; disc <= kDiscs; ++disc) appraisal.add_drop(disc, column, kChoosingSets);
  }
  const std::vector<double> values = appraisal.judge(judge);
  std::array<int, kDiscs> columns{};
  for (std::size_t disc = 0; disc < kDiscs; ++disc) {
    std::size_t best = 0;
    for (std::size_t i = 1; i < open.size(); ++i) {
      if (values[i * kDiscs + disc] > values[best * kDiscs + disc]) best = i;
    }
    columns[disc] = open[best];
  }
  return columns;
}

}  // namespace

MoveLuck luck_of(const PlayedMove& move, std::uint32_t seed, const Leaf& judge, int depth) {
  constexpr std::uint32_t kLuckDomain = 0x4c55434b;
  const std::uint32_t stream = mix(seed ^ kLuckDomain) + move.number * kSetsPerMove * kGoldenStep;
  if (depth == 2) return two_ply_luck(move, stream, judge);
  const std::array<int, kDiscs> best = best_columns(move.before, stream, judge);
  const int dealt = move.before.next_disc;

  Appraisal appraisal(move.before, stream);
  for (int disc = 1; disc <= kDiscs; ++disc) {
    appraisal.add_drop(disc, best[disc - 1], disc == dealt ? kDealtDiscSets : kOtherDiscSets);
  }
  // Where the policy played the judge's column, one estimate serves both terms and its noise
  // cancels between them.
  const std::size_t expected =
      move.decision.column == best[dealt - 1]
          ? dealt - 1
          : appraisal.add_drop(dealt, move.decision.column, kDealtDiscSets);
  const std::size_t played = appraisal.add_played(move);
  const std::vector<double> values = appraisal.judge(judge);

  double over_discs = 0;
  for (int disc = 0; disc < kDiscs; ++disc) over_discs += values[disc];
  return {values[dealt - 1] - over_discs / kDiscs, values[played] - values[expected]};
}

MoveLuck luck_of(const PlayedMove& move, const Origin& origin, const Leaf& judge, int depth) {
  MoveLuck luck = luck_of(move, origin.seed.value_or(0), judge, depth);
  const bool is_set_up =
      origin.start && (origin.seed || origin.start->board != opening_position().board);
  if (move.number == 0 && is_set_up) luck.disc = 0;
  return luck;
}

double fit_beta(std::span<const GameRecord> games) {
  BetaFit fit;
  for (const GameRecord& game : games) fit.add(static_cast<double>(game.score), game.luck);
  return fit.slope().value_or(0);
}

void set_betas(std::span<GameRecord> games, BetaRule rule, double given) {
  const std::vector<double> betas = betas_by(rule, given, scores_of(games), luck_of(games));
  for (std::size_t i = 0; i < games.size(); ++i) games[i].beta = betas[i];
}

double typical_beta(std::span<const GameRecord> games, BetaRule rule, double given) {
  if (rule == BetaRule::kFixed || games.empty()) return given;
  double sum = 0;
  for (const GameRecord& game : games) sum += game.beta;
  return std::round(1000 * sum / static_cast<double>(games.size())) / 1000;
}

double variance_ratio(std::span<const GameRecord> games, std::span<const double> adjusted) {
  const double adjusted_sd = sd_of(adjusted);
  const double ratio = adjusted_sd > 0 ? sd_of(scores_of(games)) / adjusted_sd : 1;
  return ratio * ratio;
}

}  // namespace drop7
