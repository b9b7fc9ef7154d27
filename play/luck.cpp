#include "play/luck.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>
#include <vector>

#include "drop7/strata.h"
#include "play/block.h"
#include "search/one_ply.h"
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

namespace {

struct Samples {
  int values;
  int gains;  // which cost a hundred times as much, and vary less
};
constexpr Samples kDealtDisc{147, 7};
constexpr Samples kOtherDisc{49, 1};  // its error counts a seventh as much

constexpr Race kChoosing{.first = 7, .most = 21, .margin = kRisePoints, .only_chooses = true};
constexpr Race kGaining{.first = 7, .most = 21, .margin = 1.3 * kRisePoints};

// For a judge that values one-ply play. A search makes more of a board, and most of a poor one. The
// curve is fitted to the selective search's games on 0x36000000:400, over models/value.d7n.
double under_search(double value) {
  return value * (1.72 - 0.21 * std::clamp(value / 400'000, 0.0, 2.0));
}

// Brings such a judge's luck back to the scale of depth 1, so that one beta suits both depths.
constexpr double kScale = 1 / 1.3;

// The judge on that curve if it needs it, and blind to the next disc whatever it reads.
class CurvedJudge final : public Leaf {
 public:
  explicit CurvedJudge(const Leaf& judge) : judge_(judge) {}

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    std::vector<Position> boards(positions.begin(), positions.end());
    for (Position& board : boards) board.next_disc = 1;
    judge_.evaluate(boards, values);
    if (judge_.values_search_play()) return;
    for (double& value : values.first(boards.size())) value = under_search(value);
  }
  bool reads_next_disc() const override { return false; }

 private:
  const Leaf& judge_;
};

class Worth {
 public:
  Worth(const Leaf& leaf, std::uint32_t stream) : one_ply_(leaf), stream_(stream) {}

  std::array<int, kDiscs> best_columns(Position position) {
    position.next_disc = 1;
    std::array<Choice, kDiscs> choices{};
    one_ply_.race(position, kEveryColumn, seed(kChoosingSeed), kChoosing, choices);
    std::array<int, kDiscs> columns{};
    for (int i = 0; i < kDiscs; ++i) columns[i] = best_column(choices[i]);
    return columns;
  }

  double of_outcome(const Position& after, const MoveResult& result) {
    return result.points + (result.over ? 0 : one_ply_.static_value(after) + gain(after));
  }

  // An unbiased estimate of the mean of of_outcome().
  double of_drop(Position position, int disc, int column, const Samples& samples) {
    position.next_disc = static_cast<std::uint8_t>(disc);
    const double one_ply =
        one_ply_.sampled_value(position, column, seed(kValueSeed) + disc, samples.values);
    double gains = 0;
    for (int sample = 0; sample < samples.gains; ++sample) {
      Position after = position;
      if (!play_move(after, column, BalancedReveals(seed(kBoardSeed) + disc, sample)).over)
        gains += gain(after);
    }
    return one_ply + gains / samples.gains;
  }

 private:
  enum Use : std::uint8_t { kChoosingSeed, kGainSeed, kValueSeed, kBoardSeed };
  std::uint32_t seed(Use use) const { return mix(stream_ + use * kGoldenStep); }

  // Every board has the same samples, so that their noise cancels between like boards.
  double gain(const Position& position) {
    const auto [entry, is_new] =
        gains_.try_emplace({canonical(position.board), 1, position.moves_until_rise});
    if (std::array<Choice, kDiscs> choices{}; is_new)
      entry->second = one_ply_.gain(entry->first, seed(kGainSeed), kGaining, choices);
    return entry->second;
  }

  OnePly one_ply_;
  std::uint32_t stream_;
  std::unordered_map<Position, double, PositionHash> gains_;
};

}  // namespace

MoveLuck two_ply_luck(const PlayedMove& move, std::uint32_t stream, const Leaf& judge) {
  const CurvedJudge leaf(judge);
  Worth worth(leaf, stream);
  const std::array<int, kDiscs> best = worth.best_columns(move.before);
  const int dealt = move.before.next_disc;
  std::array<double, kDiscs> by_disc{};
  double over_discs = 0;
  for (int disc = 1; disc <= kDiscs; ++disc) {
    over_discs += by_disc[disc - 1] =
        worth.of_drop(move.before, disc, best[disc - 1], disc == dealt ? kDealtDisc : kOtherDisc);
  }
  MoveLuck luck{by_disc[dealt - 1] - over_discs / kDiscs};
  if (move.result.revealed != 0) {
    // Where the policy played the judge's column, one estimate serves both terms and its noise
    // cancels.
    const double expected =
        move.decision.column == best[dealt - 1]
            ? by_disc[dealt - 1]
            : worth.of_drop(move.before, dealt, move.decision.column, kDealtDisc);
    luck.reveals = worth.of_outcome(move.after, move.result) - expected;
  }
  if (judge.values_search_play()) return luck;
  return {kScale * luck.disc, kScale * luck.reveals};
}

}  // namespace drop7
