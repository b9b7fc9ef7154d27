#include "analysis/rollout.h"

#include <fmt/format.h>

#include "analysis/answers.h"
#include "base/text/text.h"
#include "tools/cli/launch.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/position_options.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/signals.h"

namespace drop7::rollout_command {
namespace {

constexpr double kUsualPrecision = 5000;

struct Options {
  PositionOptions position;
  PolicySpec policy{"value-direct"};
  JudgeOptions judge;
  RolloutSettings settings;
  std::optional<std::uint32_t> trials;
  std::optional<std::uint32_t> seed;
  std::string format;
};

std::string rollout_text(const Rollout& rollout, const std::string& policy,
                         const RolloutSettings& settings) {
  const RolloutFigures& figures = rollout.figures;
  std::vector<std::vector<std::string>> rows = {
      {"column", "points to come", "behind", "chance best", "trials"}};
  for (const ColumnFigures& each : figures.columns) {
    rows.push_back({std::to_string(each.column), to_text(each.value),
                    each.column == figures.leader ? "leads" : to_text(each.behind),
                    fmt::format("{:.1f}%", 100 * each.chance_best), with_commas(each.trials)});
  }
  return fmt::format(
      "{} plays on {}\n{}It ended because {}.{}\n", policy,
      settings.horizon ? fmt::format("to move {}, and the judge values the rest", *settings.horizon)
                       : "to the end",
      text_table(rows, "rrrrr"), rollout.ending,
      figures.plain_trials
          ? fmt::format(" A trial was worth {} plain ones.", with_commas(*figures.plain_trials))
          : "");
}

void roll(Options& options, const Cluster& cluster) {
  RolloutSettings& settings = options.settings;

  settings.position = options.position.position();
  settings.seed = options.seed.value_or(0);
  settings.most_trials = options.trials.value_or(kMostTrials);
  settings.drops_columns = !options.trials;
  if (!options.trials && !settings.seconds && !settings.precision)
    settings.precision = kUsualPrecision;
  recall_players(settings.folder, options.policy, options.judge.spec);
  const auto policy = make_policy(options.policy);
  const LoadedLeaf judge = options.judge.load(settings.judge_depth);
  catch_interrupts();
  const std::optional<Rollout> rollout = roll_out(*policy, judge, settings, cluster);
  if (!rollout) return;
  const std::string name = rollout->player;
  print(options.format == "json" ? to_json(rollout_node(*rollout, settings))
                                 : rollout_text(*rollout, name, settings));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  RolloutSettings& settings = options.settings;
  command.describe(
      "Plays each column, and then the policy, with the hidden numbers drawn afresh and the luck "
      "taken out. Columns that are clearly behind are dropped, except with --trials.");
  for (const Option& option : options.position.add_to(command)) option.required();
  add_policy_options(command, options.policy);
  add_columns_option(command, settings.columns, "Only these columns");
  add_horizon_option(command, settings.horizon);
  const Option trials = command.option("--trials", options.trials,
                                       "Give each column exactly so many", 1, kMostTrials);
  command
      .option("--precision", settings.precision,
              "Stop at this standard error against the leader, in points", 1, 1e9)
      .default_text(with_commas(kUsualPrecision) + ", with no other limit")
      .excludes(trials);
  command.option("--seconds", settings.seconds, "Stop after this long in all", 0.001, 1e9)
      .excludes(trials);
  command.seed("--rollout-seed", options.seed, "Which random numbers the trials use")
      .default_text("0");
  options.judge.add_to(command);
  add_judge_depth_option(command, settings.judge_depth);
  command.option("--out", settings.folder, "Keep the trials here; run again, it resumes")
      .value_name("DIR");
  const Option threads = add_threads_option(command, settings.threads);
  add_format_option(command, options.format, {"text", "json"});
  command.example(
      "drop7 rollout --board 0000000000000070000147000191146078899838888888888 --next 3 --rise 5 "
      "--policy best --horizon 5 --seconds 10");
  command.runs_on_every_rank();
  command.run([&options, threads] {
    spread_games(options.settings.threads, threads.given(),
                 [&](const Cluster& cluster) { roll(options, cluster); });
  });
}

const Subcommand kEntry(Activity::kStudy, "rollout",
                        "Value each column of a position by playing on", define);

}  // namespace
}  // namespace drop7::rollout_command
