#include "screen/planner.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "base/runtime/host.h"
#include "base/runtime/parallel.h"
#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "play/block.h"
#include "play/forfeit.h"
#include "play/ledger/ledger.h"
#include "play/luck.h"
#include "screen/players.h"
#include "stats/sequential.h"

namespace drop7 {
namespace {

// Sets the luck of a game that kept its moves, and returns the seconds that took.
double judge_game(GameRecord& game, const Leaf& judge, int depth) {
  const Stopwatch stopwatch;
  game.luck = 0;
  for (const PlayedMove& move : game.played->played())
    game.luck += luck_of(move, game.seed, judge, depth).total();
  return stopwatch.seconds();
}

// For each contrast that was judged at both depths. The games needed, and so the time, go as the
// variance.
std::string cheaper_depths(const std::vector<Spread>& spreads) {
  const auto cost = [](const Spread& spread) {
    return spread.sd * spread.sd * spread.seconds_per_seed.value_or(0);
  };
  std::string text;
  for (const Spread& deep : spreads) {
    for (const Spread& usual : spreads) {
      if (deep.judge_depth != 2 || usual.judge_depth != 1 || deep.contrast != usual.contrast ||
          cost(usual) == 0)
        continue;
      text += fmt::format(
          "{}: judge_depth = {} is cheaper; depth 2 takes {:.2g} times as long for this "
          "precision\n",
          deep.contrast, cost(deep) < cost(usual) ? 2 : 1, cost(deep) / cost(usual));
    }
  }
  return text;
}

void require_contrasts(const Design& design) {
  if (design.contrasts.empty()) throw UserError("there is no [[contrast]] to plan for");
}

}  // namespace

std::vector<Spread> spreads_of(const Design& design, const std::vector<ArmGames>& arms,
                               double judge_seconds) {
  require_contrasts(design);
  double playing = 0;
  double judging = 0;
  for (const ArmGames& arm : arms) {
    const BlockTotals totals = totals_of(arm.games);
    playing += totals.wall_ms_per_move * totals.moves_per_game / 1000;
    judging += judge_seconds * totals.moves_per_game;
  }
  std::vector<Spread> spreads;
  for (const ContrastPlan& contrast : design.contrasts) {
    const auto add = [&](Scores scores, const char* more, double seconds, int depth) {
      spreads.push_back({fmt::format("{}, {}{}", contrast.name, to_text(scores), more),
                         sd_of(paired_scores(arms, contrast, scores).differences()), seconds,
                         design.contrasts.size(), contrast.name, depth});
    };
    add(Scores::kRaw, "", playing, 0);
    if (arms.at(0).beta)
      add(Scores::kAdjusted, design.judge_depth == 2 ? " at depth 2" : "", playing + judging,
          design.judge_depth);
  }
  return spreads;
}

double judge_seconds_per_move(int depth) {
  GameRecord game = play_game(*make_policy({"value-direct"}), kSpentSeeds.start,
                              {.move_cap = 60, .keep_moves = true})
                        .value();
  return judge_game(game, *load_leaf({"value"}).leaf, depth) / game.moves;
}

std::vector<Spread> pilot_spreads(const Experiment& experiment, std::uint64_t games,
                                  const fs::path& ledger, int threads) {
  require_contrasts(experiment.design);
  const Players players(experiment, false);
  std::vector<SeedRange> avoid = players.seeds_read();
  if (experiment.seeds) avoid.push_back(*experiment.seeds);
  const Plan plan =
      players.plan(Ledger(ledger).take({"tuning", "a pilot for the planner", {}, games, avoid}));
  note("Playing a pilot on " + to_text(plan.seeds));
  auto played =
      play_arms(players.policies(), plan.seeds,
                {{.move_cap = plan.design.move_cap, .keep_moves = true}, threads, "Playing"});
  if (!played) throw Interrupted("interrupted in the pilot");

  std::vector<Spread> spreads;
  Design design = plan.design;
  for (design.judge_depth = 1; design.judge_depth <= (plan.judge ? kMaxJudgeDepth : 1);
       ++design.judge_depth) {
    std::vector<ArmGames> arms;
    std::atomic<double> seconds = 0;
    double moves = 0;
    for (const ArmPlan& arm : plan.arms) {
      std::vector<GameRecord>& records = played->at(arms.size());
      require_no_forfeits(arm.name, records);
      ProgressMeter meter("Judging " + arm.name, games, "games");
      parallel_for(threads, plan.judge ? games : 0, [&](std::uint64_t i) {
        if (stop_requested()) throw Interrupted("interrupted in the pilot");
        seconds += judge_game(records[i], *players.judge().leaf, design.judge_depth);
        meter.advance();
      });
      for (const GameRecord& game : records) moves += game.moves;
      arm.add_stage(records, arms.emplace_back(ArmGames{arm.name}));
    }
    for (const Spread& spread : spreads_of(design, arms, seconds / std::max(moves, 1.0))) {
      if (design.judge_depth == 1 || spread.judge_depth != 0) spreads.push_back(spread);
    }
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
                     text_table(rows, "lrrrrrr") + cheaper_depths(spreads));
}

}  // namespace drop7
