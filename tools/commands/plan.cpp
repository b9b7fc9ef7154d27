#include "screen/planner.h"
#include "screen/records/run_files.h"
#include "tools/cli/shared_options.h"

namespace drop7::plan_command {
namespace {

struct Options {
  fs::path source;
  std::optional<double> sd;
  double effect = 0;
  int contrasts = 1;
  std::uint64_t pilot_games = 64;
  fs::path ledger;
  int threads = 1;
};

std::vector<Spread> spreads(const Options& options) {
  if (options.sd) return {{"given", *options.sd, static_cast<std::size_t>(options.contrasts)}};
  if (options.source.empty()) throw UserError("give an experiment file, a run's folder or --sd");
  if (fs::is_directory(options.source)) {
    const Run run = parse_run(read_run_files(options.source));
    return spreads_of(run.plan.design, run.arms,
                      run.plan.judge ? judge_seconds_per_move(run.plan.design.judge_depth) : 0);
  }
  return pilot_spreads(read_experiment(options.source), options.pilot_games, options.ledger,
                       options.threads);
}

void define(Command& command) {
  auto& options = command.state<Options>();
  const Option source =
      command.option("SOURCE", options.source, "An experiment file to pilot, or a finished run");
  command.option("--effect", options.effect, "The difference to see, in points", 1, 1e9).required();
  const Option sd =
      command.option("--sd", options.sd, "Of the paired differences, if it is known", 1, 1e9)
          .excludes(source);
  command
      .option("--contrasts", options.contrasts, "With --sd: how many will be read together", 1,
              kMaxContrasts)
      .needs(sd);
  const Option pilot_games =
      command.option("--pilot-games", options.pilot_games, "For each arm", 8, 100'000);
  add_threads_option(command, options.threads);
  const Option ledger = add_ledger_option(command, options.ledger);
  command.example("drop7 plan experiments/depth.toml --effect 10000");
  command.example("drop7 plan --sd 250000 --effect 10000");
  command.run([&options, pilot_games, ledger] {
    if ((options.sd || fs::is_directory(options.source)) && (pilot_games.given() || ledger.given()))
      throw UserError("--pilot-games and --ledger are for a pilot, which needs an experiment file");
    print(forecast_text(spreads(options), options.effect, options.threads));
  });
}

const Subcommand kEntry(Activity::kCompare, "plan",
                        "Work out the games and time needed to see an effect", define);

}  // namespace
}  // namespace drop7::plan_command
