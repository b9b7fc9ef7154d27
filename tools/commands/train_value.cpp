#include "tools/cli/launch.h"
#include "tools/cli/train_command.h"
#include "train/jobs/value_job.h"

namespace drop7::train_value_command {
namespace {

void train(ValueJob& job, const std::string& format) {
  const auto on_rank = [&](Ranks* ranks) {
    const RunResult result = train_value(job, ranks);
    if (ranks == nullptr || ranks->rank() == 0) report_training(job, result, format);
  };
  if (spreads_over_ranks(job)) return spread(job.threads, job.given.contains("threads"), on_rank);
  run_on_first_rank("a run on --labels does not spread over ranks", [&] { on_rank(nullptr); });
}

void define(Command& command) {
  command.describe(
      "It learns the points still to come: from one-ply play, the search that --policy names, or "
      "--labels. With only --wall-seconds, a new network chooses its own design, and in self-play "
      "its stages. "
      "--init-from (`best` for the built-in one) is widened or narrowed to the design asked for.");
  command.example("drop7 train value --wall-seconds 600 --out runs/value");
  command.example("drop7 play --policy best --weights runs/value/final.d7n --seeds 0x01000000:64");
  command.example(
      "drop7 train value --labels runs/first.d7l --epochs 2 --inputs popping --out runs/fitted");
  command.example(
      "mpirun -n 4 --bind-to none drop7 train value --moves 1e9 --continue --out runs/long");
  command.runs_on_every_rank();
  run_trainer(command, command.job<ValueJob>(), train);
}

const Subcommand kEntry(Activity::kTrain, "train value",
                        "Train a value network, by self-play or on labels", define);

}  // namespace
}  // namespace drop7::train_value_command
