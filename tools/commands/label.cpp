#include <fmt/format.h>

#include "tools/cli/launch.h"
#include "train/labels/labeller.h"

namespace drop7::label_command {
namespace {

void define(Command& command) {
  command.describe(
      "The tree search plays the games, and every board that it expands is kept with its value and "
      "each next disc's luck, for `train value --labels`. Unless they are set, its optimism is "
      "1.5, and without --effort its price is 100. To end early, stop it and ask for fewer games.");
  command.example("drop7 label --games 1000 --out runs/first.d7l");
  command.example("drop7 label --seeds 0x44000000:1000 --weights runs/wide --out runs/second.d7l");
  auto& job = command.job<LabelJob>();
  spread_job(command, job, make_labels, [&job](const LabelSummary& file) {
    print(fmt::format("{}: {} from the seeds {}, by {}\n", job.out.string(),
                      counted(file.labels, "label"), to_text(file.seeds()),
                      file.source.labeller.name));
  });
}

const Subcommand kEntry(Activity::kTrain, "label",
                        "Store the tree search's values of boards, to learn from", define);

}  // namespace
}  // namespace drop7::label_command
