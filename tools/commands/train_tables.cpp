#include "tools/cli/train_command.h"
#include "train/jobs/tables_job.h"

namespace drop7::train_tables_command {
namespace {

void train(TablesJob& job, const std::string& format) {
  report_training(job, train_tables(job), format);
}

void define(Command& command) {
  command.describe(
      "The tables play the seeds in order and learn from every move. The last tables are left in "
      "DIR/final.d7t. Only a run on one thread repeats bit for bit.");
  command.example(
      "drop7 train tables --layout base --seeds-start 0x10000000 --seeds-count 1e7 --moves 2e8 "
      "--out runs/base");
  command.example(
      "drop7 train tables --layout base,fill=occ5 --init-from runs/base/final.d7t --seeds-start "
      "0x11000000 --seeds-count 1e7 --moves 2e8 --out runs/occ5");
  run_trainer(command, command.job<TablesJob>(), train);
}

const Subcommand kEntry(Activity::kTrain, "train tables", "Train n-tuple tables by self-play",
                        define);

}  // namespace
}  // namespace drop7::train_tables_command
