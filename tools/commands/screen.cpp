#include "screen/screen.h"

#include "gates/gate.h"
#include "tools/cli/launch.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/signals.h"

namespace drop7::screen_command {
namespace {

void screen(const ScreenSettings& settings, const std::string& format, const Cluster& cluster) {
  catch_interrupts();
  try {
    const ScreenResult result = run_screen(settings, cluster);
    if (cluster.is_leader()) print(format == "json" ? to_json(result.node()) : result.text);
  } catch (const GateFailure& failure) {
    throw CheckFailed(failure.what());
  }
}

void define(Command& command) {
  auto& settings = command.state<ScreenSettings>();
  command.describe("Leaves games.json, result.json and report.html in DIR. Run again, it resumes.");
  command.option("EXPERIMENT", settings.experiment, "A TOML file of arms and contrasts").required();
  command.option("--out", settings.out, "The run's folder").value_name("DIR").required();
  command
      .custom("--shard",
              "Play only this share of the seeds; see drop7 merge. all/N only opens them",
              [&settings](const std::string& typed) {
                settings.opens_only = to_lower(typed).starts_with("all/");
                settings.shard = parse_shard(settings.opens_only ? "1" + typed.substr(3) : typed);
              })
      .value_name("I/N");
  command.flag("--dry-run", settings.dry_run,
               "Check the files, players and memory, and estimate the time; write nothing");
  command
      .option("--allow-command", settings.allowed_commands,
              "An outside program that may start in a dry run, or from a run's screened.toml")
      .value_name("COMMAND");
  const Option threads = add_threads_option(command, settings.threads);
  auto& format = command.state<std::string>();
  add_format_option(command, format, {"text", "json"});
  add_ledger_option(command, settings.ledger);
  add_protected_seeds_option(command, settings.allow_protected_seeds);
  command.example("drop7 screen experiments/depth.toml --out runs/depth");
  command.example("mpirun -n 4 drop7 screen experiments/depth.toml --out runs/depth");
  command.runs_on_every_rank();
  command.run([&settings, &format, threads] {
    if (settings.opens_only)
      return run_on_first_rank("Shards are opened once", [&] { screen(settings, format, {}); });
    if (settings.shard && is_slurm_task())
      return screen(settings, format, {});  // a shard for each task
    spread_games(settings.threads, threads.given(),
                 [&](const Cluster& cluster) { screen(settings, format, cluster); });
  });
}

const Subcommand kEntry(Activity::kCompare, "screen",
                        "Play an experiment's arms on the same seeds, and judge them", define);

}  // namespace
}  // namespace drop7::screen_command
