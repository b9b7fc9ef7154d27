#include "play/two_ply_luck.h"

#include <algorithm>
#include <unordered_map>

#include "search/one_ply.h"

namespace drop7 {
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
