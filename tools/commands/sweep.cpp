#include "screen/sweep_job.h"
#include "tools/cli/shared_options.h"

namespace drop7::sweep_command {
namespace {

void define(Command& command) {
  auto& job = command.job<SweepJob>();
  auto& format = command.state<std::string>();
  job.command = typed_command();
  add_format_option(command, format, {"text", "json"});
  command.describe(
      "Leaves each run, their screen, curves.html and sweep.json in DIR. Run again, it resumes.");
  command.example("drop7 sweep experiments/rate-sweep.toml --out runs/rates");
  command.run([&job, &format] {
    const SweepResult result = run_sweep(job);
    print(format == "json" ? to_json(result.node) : result.text);
  });
}

const Subcommand kEntry(Activity::kTrain, "sweep",
                        "Train a grid of settings with replicates, and screen them", define);

}  // namespace
}  // namespace drop7::sweep_command
