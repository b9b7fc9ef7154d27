#include "screen/planner.h"

#include <fmt/format.h>

#include <atomic>

#include "base/runtime/host.h"
#include "base/runtime/parallel.h"
#include "base/runtime/progress.h"
#include "play/block.h"
#include "play/game.h"
#include "play/ledger/ledger.h"
#include "play/luck.h"
#include "screen/players.h"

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
  if (std::ranges::count(design.contrasts, Metric::kScore, &ContrastPlan::metric) == 0)
    throw UserError("there is no [[contrast]] on score to plan for");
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
  for (ContrastPlan contrast : design.contrasts) {
    if (contrast.metric != Metric::kScore) continue;  // an effect is given in points
    contrast.shares_betas = true;                     // as the screen that is being planned will
    const auto add = [&](Scores scores, int depth, double seconds) {
      const std::vector<double> differences = paired_scores(arms, contrast, scores).differences();
      spreads.push_back({contrast.name, sd_of(differences), design.family_of(contrast), depth,
                         differences.size(), seconds});
    };
    add(Scores::kRaw, 0, playing);
    if (arms.at(0).beta) add(Scores::kAdjusted, design.judge_depth, playing + judging);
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
      players.plan(take_seeds(ledger, {"tuning", "a pilot for the planner", {}, games, avoid}));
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
  Table table;
  for (const Spread& spread : spreads) {
    // Differences that never vary say nothing of the games needed, so those figures are left null.
    const Forecast needs =
        spread.sd > 0 ? forecast(spread.sd, effect, spread.family) : Forecast{NAN, NAN, NAN, NAN};
    const std::array scores = {"raw", "adjusted", "adjusted at depth 2"};
    table.push_back(
        {{"", "contrast", spread.contrast},
         {"", "scores", spread.games ? scores[spread.judge_depth] : ""},
         figure("read on", spread.games ? counted(*spread.games, "game") : ""),
         {"", "sd", spread.sd},
         {"", "games", needs.games},
         {"", "time", needs.games * spread.seconds_per_seed.value_or(NAN) / threads, duration_text},
         {"", "effect in sd", needs.effect_in_sd, decimals<3>},
         {"", "sequential, if real", needs.sequential_games_if_real},
         {"", "if none", needs.sequential_games_if_none}});
  }
  const std::size_t family = spreads.at(0).family;
  return fmt::format("Games for each arm, to see {} points four times in five{} (threads: {})\n{}",
                     with_commas(effect),
                     family > 1 ? fmt::format(", corrected for {} contrasts", family) : "", threads,
                     table_text(table) + cheaper_depths(spreads));
}

}  // namespace drop7
