#include <fmt/format.h>

#include "tools/cli/launch.h"
#include "train/tune/tuning.h"

namespace drop7::tune_command {
namespace {

void print_values(const Tuned& tuned) {
  print(
      fmt::format("# Tuned on {}. Screen it on other seeds before believing it, and keep this "
                  "line.\n[arm.parameters]\n",
                  tuned.seeds.empty() ? "a suite's positions" : tuned.seeds));
  for (const auto& [name, value] : tuned.values) print(fmt::format("{} = {}\n", name, value));
}

void define(Command& command) {
  command.describe(
      "Prints the tuned numbers as lines for an experiment file. Run again, it resumes.");
  command.example(
      "drop7 tune --policy fair-d1s7 --parameter solid_cells --parameter roughness:20 --out "
      "runs/tune");
  spread_job(command, command.job<TuningJob>(), tune, print_values);
}

const Subcommand kEntry(Activity::kTrain, "tune", "Tune a policy's numbers by SPSA", define);

}  // namespace
}  // namespace drop7::tune_command
