#include "analysis/suite_maker.h"
#include "tools/cli/command.h"

namespace drop7::suite_command {
namespace {

void define(Command& command) {
  auto& job = command.job<SuiteJob>();
  command.describe(
      "Samples positions from games, and has the judge value each column deeply. For `drop7 "
      "regret`.");
  command.example("drop7 suite --seeds 0x01000000:200 --out mine.csv");
  command.example(
      "drop7 suite --relabel --positions 1000 --judge-weights mine.d7n --out relabelled.csv");
  command.run([&job] {
    print(counted(make_suite(job).positions.size(), "model-labelled position") + " in " +
          job.out.string() + '\n');
  });
}

const Subcommand kEntry(Activity::kStudy, "suite", "Make a suite of model-labelled positions",
                        define);

}  // namespace
}  // namespace drop7::suite_command
