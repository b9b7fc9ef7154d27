#include "screen/planner.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/runtime/progress.h"
#include "base/text/table.h"
#include "base/text/text.h"
#include "ledger/ledger.h"
#include "play/block.h"
#include "play/forfeit.h"
#include "screen/players.h"
#include "stats/sequential.h"

namespace drop7 {
namespace {

void require_contrasts(const Design& design) {
  if (design.contrasts.empty()) throw UserError("there is no [[contrast]] to plan for");
}

}  // namespace

std::vector<Spread> spreads_of(const Design& design, const std::vector<ArmGames>& arms) {
  require_contrasts(design);
  double seconds_per_seed = 0;
  for (const ArmGames& arm : arms) {
    const BlockTotals totals = totals_of(arm.games);
    seconds_per_seed += totals.wall_ms_per_move * totals.moves_per_game / 1000;
  }
  std::vector<Spread> spreads;
  for (const ContrastPlan& contrast : design.contrasts) {
    for (const Scores scores : {Scores::kRaw, Scores::kAdjusted}) {
      if (scores == Scores::kAdjusted && !arms.at(0).beta) continue;
      spreads.push_back({fmt::format("{}, {}", contrast.name, to_text(scores)),
                         sd_of(paired_scores(arms, contrast, scores).differences()),
                         seconds_per_seed, design.contrasts.size()});
    }
  }
  return spreads;
}

std::vector<Spread> pilot_spreads(const Experiment& experiment, std::uint64_t games,
                                  const std::filesystem::path& ledger, int threads) {
  require_contrasts(experiment.design);
  const Players players(experiment, false);
  std::vector<SeedRange> avoid = players.seeds_read();
  if (experiment.seeds) avoid.push_back(*experiment.seeds);
  const Plan plan =
      players.plan(Ledger(ledger).take({"tuning", "a pilot for the planner", {}, games, avoid}));
  note("Playing a pilot on " + to_text(plan.seeds));
  const Stopwatch stopwatch;
  const auto played =
      play_arms(players.policies(), plan.seeds, {players.settings(), threads, "Playing"});
  if (!played) throw Interrupted("interrupted in the pilot");
  std::vector<ArmGames> arms;
  for (const ArmPlan& arm : plan.arms) {
    arms.push_back({arm.name});
    arm.add_stage(played->at(arms.size() - 1), arms.back());
    require_no_forfeits(arm.name, arms.back().games);
  }
  const double seconds_per_seed =
      stopwatch.seconds() / std::max(1.0, static_cast<double>(games) / threads);
  std::vector<Spread> spreads = spreads_of(plan.design, arms);
  if (plan.judge) {
    // A game's own time leaves out the judge's, which can be much the greater.
    for (Spread& spread : spreads) spread.seconds_per_seed = seconds_per_seed;
  }
  return spreads;
}

Forecast forecast(double sd, double effect, std::size_t family) {
  const auto stage_games = [&](std::size_t stage, bool real) {
    return std::max<double>(kStages.at(stage).expected_games(effect / sd, real),
                            SequentialTest::kLeastGames);
  };
  return {games_needed(sd, effect, family), effect / sd,
          stage_games(0, true) + (1 - kStages[0].beta) * stage_games(1, true),
          stage_games(0, false) + kStages[0].alpha * stage_games(1, false)};
}

std::string forecast_text(const std::vector<Spread>& spreads, double effect, int threads) {
  std::vector<std::vector<std::string>> rows = {
      {"contrast", "sd", "games", "time", "effect in sd", "sequential, if real", "if none"}};
  for (const Spread& spread : spreads) {
    if (spread.sd == 0) {
      rows.push_back({spread.name, "0", "-", "-", "-", "-", "-"});
      continue;
    }
    const Forecast needs = forecast(spread.sd, effect, spread.family);
    rows.push_back(
        {spread.name, with_commas(spread.sd), with_commas(needs.games),
         spread.seconds_per_seed ? duration_text(needs.games * *spread.seconds_per_seed / threads)
                                 : "-",
         fmt::format("{:.3g}", needs.effect_in_sd), with_commas(needs.sequential_games_if_real),
         with_commas(needs.sequential_games_if_none)});
  }
  const std::size_t family = spreads.at(0).family;
  return fmt::format("Games for each arm, to see {} points four times in five{} (threads: {})\n{}",
                     with_commas(effect),
                     family > 1 ? fmt::format(", corrected for {} contrasts", family) : "", threads,
                     text_table(rows, "lrrrrrr"));
}

}  // namespace drop7
