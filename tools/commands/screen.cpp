// Playing a screen, and joining its shards.

#include "study/run.h"
#include "tools/cli/command.h"
#include "tools/cli/launch.h"

namespace drop7::screen_command {
namespace {

void define_screen(Command& command) {
  auto& job = command.job<ScreenJob>();
  auto& format = command.state<std::string>();
  job.command = typed_command();
  add_format_option(command, format, {"text", "json"});
  command.describe(
      "Makes any models that the file describes. Leaves games.json, result.json and report.html in "
      "DIR. Run again, it resumes.");
  command.example("drop7 screen experiments/depth.toml --out runs/depth");
  command.example("mpirun -n 4 drop7 screen experiments/depth.toml --out runs/depth");
  command.runs_on_every_rank();
  command.run([&job, &format] {
    const auto screen = [&](const Cluster& cluster) {
      const ScreenResult result = run_screen(job, cluster);
      if (cluster.is_leader()) print(format == "json" ? to_json(result.node()) : result.text);
    };
    if (job.opens_only) return run_on_first_rank("Shards are opened once", [&] { screen({}); });
    if (job.shard && is_slurm_task()) return screen({});  // a shard for each task
    spread_games(job.threads, job.given.contains("threads"), screen);
  });
}

const Subcommand kScreen(Activity::kCompare, "screen",
                         "Play an experiment's arms on the same seeds, and judge them",
                         define_screen);

struct MergeOptions {
  std::vector<fs::path> folders;
  fs::path out;
  fs::path ledger;
  int threads = 1;
  std::string format;
};

void merge(const MergeOptions& options) {
  if (options.out.empty() && options.folders.size() > 1)
    throw UserError("shards from several folders need --out DIR");
  const fs::path out = options.out.empty() ? options.folders.front() : options.out;
  const ScreenResult result = merge_shards(options.folders, out, options.ledger, options.threads);
  print(options.format == "json" ? to_json(result.node()) : result.text);
}

void define_merge(Command& command) {
  auto& options = command.state<MergeOptions>();
  command.option("FOLDERS", options.folders, "Where screen --shard wrote").required();
  command.option("--out", options.out, "The merged run's folder")
      .value_name("DIR")
      .default_text("the one folder");
  add_threads_option(command, options.threads);
  add_format_option(command, options.format, {"text", "json"});
  add_ledger_option(command, options.ledger);
  command.example("drop7 merge runs/depth");
  command.run([&options] { merge(options); });
}

const Subcommand kMerge(Activity::kCompare, "merge", "Join a screen's shards into one finished run",
                        define_merge);

}  // namespace
}  // namespace drop7::screen_command
