#include "screen/screen.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/runtime/machine.h"
#include "base/runtime/progress.h"
#include "gates/gate.h"
#include "play/ranks.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/signals.h"
#include "tools/cli/study_options.h"

namespace drop7 {
namespace {

void screen(ScreenSettings settings, bool threads_given) {
  const int share =
      std::max(static_cast<int>(std::thread::hardware_concurrency()) / launched_ranks_here(), 1);
  if (!threads_given) settings.threads = std::min(share, settings.threads);
  if (is_first_launched_rank() && default_threads() < share) {
    note(
        fmt::format("This rank is bound to {} of the {} cores that are its share; unless that is "
                    "your allocation, give mpirun --bind-to none",
                    default_threads(), share));
  }
  std::optional<Ranks> ranks;
  if (launched_ranks() > 1) ranks.emplace();
  const Cluster cluster = ranks ? Cluster(*ranks) : Cluster();
  catch_interrupts();
  try {
    print(run_screen(settings, cluster));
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
      .custom("--shard", "Play only this share of the seeds; see drop7 merge",
              [&settings](const std::string& typed) { settings.shard = parse_shard(typed); })
      .value_name("I/N");
  const Option threads = add_threads_option(command, settings.threads);
  add_ledger_option(command, settings.ledger);
  add_protected_seeds_option(command, settings.allow_protected_seeds);
  command.example("drop7 screen experiments/depth.toml --out runs/depth");
  command.example("mpirun -n 4 drop7 screen experiments/depth.toml --out runs/depth");
  command.run([&settings, threads] { screen(settings, threads.given()); });
}

const Subcommand kEntry("screen", "Play an experiment's arms on the same seeds, and judge them",
                        define);

}  // namespace
}  // namespace drop7
