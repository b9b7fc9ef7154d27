
#include <fmt/format.h>

#include <cmath>

#include "analysis/deep_value.h"
#include "analysis/suite.h"
#include "base/runtime/gather.h"
#include "base/runtime/progress.h"
#include "play/moves.h"

namespace drop7 {

std::vector<SuitePosition> sample_game(const SavedGame& game, const std::string& player,
                                       int one_in) {
  constexpr std::uint32_t kSampleDomain = 0x53554954;
  Mulberry32 random(mix(game.seed() ^ kSampleDomain));
  std::vector<SuitePosition> sampled;
  play_again(game, [&](std::size_t move, const Position& before, const MoveResult& /*result*/,
                       const Position& /*after*/) {
    if (below(one_in, random.next()) != 0 || std::has_single_bit(open_columns(before.board)))
      return;
    sampled.push_back({.position = before,
                       .seed = game.seed(),
                       .move = std::to_string(move + 1),
                       .player = player});
  });
  return sampled;
}

void label_positions(std::vector<SuitePosition>& positions, const LoadedLeaf& judge,
                     std::uint32_t draw, int threads, Memo& memo) {
  require_deep_judge(judge);
  const std::string labels = fmt::format("deep-1 draw {} by {} {}", draw, judge.info.name,
                                         judge.info.model_sha256.substr(0, 12));
  ProgressMeter meter("Labelling", positions.size(), "positions");
  gathering_for(threads, positions.size(), [&](std::uint64_t index) {
    SuitePosition& row = positions[index];
    const Memo::Figures values = memo.once(to_text(row.position), [&] {
      Memo::Figures found;
      for (const auto& value : deep_values(*judge.leaf, row.position, Care::kLabel, draw))
        found.push_back(std::round(value.value_or(NAN)));
      return found;
    });
    for (int column = 0; column < kColumns; ++column)
      row.values[column] =
          std::isnan(values.at(column)) ? std::nullopt : std::optional(values[column]);
    row.labels = labels;
    meter.advance();
  });
}

}  // namespace drop7
