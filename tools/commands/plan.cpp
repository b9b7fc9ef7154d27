// What to work out before a screen: the games that it needs, and a beta.

#include <fmt/format.h>

#include "play/block.h"
#include "play/luck.h"
#include "screen/planner.h"
#include "screen/records/run_files.h"
#include "search/policies.h"
#include "stats/summary.h"
#include "study/study.h"
#include "tools/cli/command.h"

namespace drop7::plan_command {
namespace {

struct PlanOptions {
  fs::path source;
  std::optional<double> sd;
  double effect = 0;
  int contrasts = 1;
  std::uint64_t pilot_games = 64;
  std::vector<std::string> allowed_commands;
  fs::path ledger;
  int threads = 1;
};

std::vector<Spread> spreads(const PlanOptions& options) {
  if (options.sd) return {{"given", *options.sd, static_cast<std::size_t>(options.contrasts)}};
  if (options.source.empty()) throw UserError("give an experiment file, a run's folder or --sd");
  if (fs::is_directory(options.source)) {
    const Run run = parse_run(read_run_files(options.source));
    return spreads_of(run.plan.design, run.arms,
                      run.plan.judge ? judge_seconds_per_move(run.plan.design.judge_depth) : 0);
  }
  const Study study = read_study(options.source);
  if (study.has_steps())
    throw UserError(
        "a study's arms are not known until it has run: give a finished run's folder, or --sd");
  const Experiment experiment = study.screen({});
  if (is_runs_copy(options.source)) {
    for (const ArmSpec& arm : experiment.arms)
      require_named(arm.policy, options.allowed_commands, options.source, "--allow-command");
  }
  return pilot_spreads(experiment, options.pilot_games, options.ledger, options.threads);
}

void define_plan(Command& command) {
  auto& options = command.state<PlanOptions>();
  const Option source =
      command.option("SOURCE", options.source, "An experiment file to pilot, or a finished run");
  command.option("--effect", options.effect, "The difference to see, in points", 1, 1e9).required();
  const Option sd =
      command
          .option("--sd", options.sd,
                  "The standard deviation of the paired differences, if it is known", 1, 1e9)
          .excludes(source);
  command
      .option("--contrasts", options.contrasts, "With --sd: how many will be read together", 1,
              kMaxContrasts)
      .needs(sd);
  const Option pilot_games = command.option("--pilot-games", options.pilot_games,
                                            "Games for each arm in the pilot", 8, 100'000);
  add_threads_option(command, options.threads);
  const Option ledger = add_ledger_option(command, options.ledger);
  command
      .option("--allow-command", options.allowed_commands,
              "An outside program that a run's own screened.toml may start")
      .value_name("COMMAND");
  command.example("drop7 plan experiments/depth.toml --effect 10000");
  command.example("drop7 plan --sd 250000 --effect 10000");
  command.run([&options, pilot_games, ledger] {
    if ((options.sd || fs::is_directory(options.source)) && (pilot_games.given() || ledger.given()))
      throw UserError("--pilot-games and --ledger are for a pilot, which needs an experiment file");
    print(forecast_text(spreads(options), options.effect, options.threads));
  });
}

const Subcommand kPlan(Activity::kCompare, "plan",
                       "Work out the games and time needed to see an effect", define_plan);

struct FitBetaOptions {
  PolicySpec policy;
  JudgeOptions judge;
  std::uint64_t games = 1'000;
  std::optional<SeedRange> seeds;
  BlockSettings block{.progress_label = "Playing"};
  fs::path ledger;
};

std::string fit_text(const std::vector<GameRecord>& games, double usual_beta) {
  Table table;
  for (const auto& [name, beta] :
       {std::pair("raw", 0.0), {"default", usual_beta}, {"fitted", fit_beta(games)}}) {
    const std::vector<double> scores = scores_of(games, beta);
    table.push_back({{"", "scores", name},
                     {"", "games", games.size()},
                     {"", "beta", beta, decimals<2>},
                     figure("mean score", mean_and_error_text(scores)),
                     {"", "variance divided by", variance_ratio(games, scores), decimals<2>}});
  }
  return fmt::format("Mean luck {}\n{}", mean_and_error_text(luck_of(games)), table_text(table));
}

void fit(FitBetaOptions options) {
  if (options.seeds) require_playable_block(*options.seeds, false);
  if (options.seeds && options.seeds->count < 2) throw UserError("a fit needs at least 2 games");
  const auto policy = make_policy(options.policy);
  const PolicyInfo info = policy->info();
  const LoadedLeaf judge = options.judge.load(options.block.game.judge_depth);
  const SeedRange seeds =
      take_seeds(options.ledger,
                 {"tuning", "beta of " + info.name, options.seeds, options.games, info.seeds_read});
  options.block.game.judge = judge.leaf.get();
  const std::vector<GameRecord> games = play_whole_block(*policy, seeds, options.block);
  check_no_forfeits(info.name, games);
  print(fmt::format("{} on {}, judged by {}\n{}", info.name, to_text(seeds),
                    trim(judge.info.name + ' ' + judge.info.model_sha256),
                    fit_text(games, info.usual_beta)));
}

void define_fit_beta(Command& command) {
  auto& options = command.state<FitBetaOptions>();
  add_policy_options(command, options.policy);
  options.judge.add_to(command);
  add_judge_depth_option(command, options.block.game.judge_depth);
  const Option games =
      command.option("--games", options.games, "On a fresh block", 2, kMaxBlockGames);
  add_seeds_option(command, options.seeds).excludes(games);
  add_move_cap_option(command, options.block.game.move_cap);
  add_threads_option(command, options.block.threads);
  add_ledger_option(command, options.ledger);
  command.example("drop7 fit-beta --policy fair-d2s7 --games 1000");
  command.run([&options] { fit(options); });
}

const Subcommand kFitBeta(Activity::kCompare, "fit-beta",
                          "Fit the luck adjustment's beta on a cohort of its own", define_fit_beta);

}  // namespace
}  // namespace drop7::plan_command
