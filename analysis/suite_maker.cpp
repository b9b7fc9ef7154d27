#include "analysis/suite_maker.h"

#include <fmt/format.h>

#include <cmath>

#include "analysis/deep_value.h"
#include "base/runtime/gather.h"
#include "base/runtime/progress.h"
#include "play/moves.h"

namespace drop7 {

std::vector<SuitePosition> sample_game(const GameMoves& game, const std::string& player,
                                       int one_in) {
  constexpr std::uint32_t kSampleDomain = 0x53554954;
  Mulberry32 random(mix(game.seed ^ kSampleDomain));
  std::vector<SuitePosition> sampled;
  play_again(game, [&](std::size_t move, const Position& before, const MoveResult& /*result*/,
                       const Position& /*after*/) {
    if (below(one_in, random.next()) != 0 || std::has_single_bit(open_columns(before.board)))
      return;
    sampled.push_back({.position = before,
                       .seed = game.seed,
                       .move = static_cast<int>(move) + 1,
                       .player = player});
  });
  return sampled;
}

void label_positions(std::vector<SuitePosition>& positions, const LoadedLeaf& judge,
                     std::uint32_t draw, int threads) {
  require_deep_judge(judge);
  const std::string labels = fmt::format("deep-1 draw {} by {} {}", draw, judge.info.name,
                                         judge.info.model_sha256.substr(0, 12));
  ProgressMeter meter("Labelling", positions.size(), "positions");
  gathering_for(threads, positions.size(), [&](std::uint64_t index) {
    if (stop_requested()) throw Interrupted("interrupted; no suite was written");
    SuitePosition& row = positions[index];
    row.values = deep_values(*judge.leaf, row.position, Care::kLabel, draw);
    for (std::optional<double>& value : row.values) {
      if (value) value = std::round(*value);
    }
    row.labels = labels;
    meter.advance();
  });
}

}  // namespace drop7
