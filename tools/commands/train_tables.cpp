#include "tools/cli/train_options.h"
#include "train/tables/learner.h"

namespace drop7::train_tables_command {
namespace {

struct Options {
  TrainOptions train;
  TableTraining tables;
};

void train(Options& options) {
  TableTraining& tables = options.tables;
  RunSettings& run = options.train.run;
  run.subject = tables.layout.empty() ? "tables" : "tables " + Layout(tables.layout).text();
  if (tables.rule.alpha == 0) options.train.refuse("alpha", "at 0 the run would learn nothing");
  if (tables.rule.delta_clamp == 0)
    options.train.refuse("delta-clamp", "at 0 the run would learn nothing");
  if (tables.epsilon == 0)
    options.train.refuse("train-seed", "it picks the random moves of --epsilon");
  if (tables.epsilon == 1)
    options.train.refuse("reveal-samples", "with --epsilon 1 no move is chosen");
  if (!options.train.init_from.empty())
    options.train.refuse("optimistic", "the tables of --init-from keep their own starting value");
  train_and_report(options.train, [&] {
    tables.seeds = run.seeds;
    tables.move_cap = run.move_cap;
    tables.init_from = options.train.init_from;
    return std::make_unique<TableLearner>(tables);
  });
}

void define(Command& command) {
  auto& options = command.state<Options>();
  TableTraining& tables = options.tables;
  command.describe(
      "The tables play the seeds in order and learn from every move. The last tables are left in "
      "DIR/final.d7t. Only a run on one thread repeats bit for bit.");
  command
      .custom("--layout",
              "Families (rows, cols, win23, win32, win24, win42), phase=none|cols|all and "
              "fill=none|occ5|hgt5, with commas between; or base, or wide",
              [&tables](const std::string& text) { tables.layout = Layout(text).text(); })
      .value_name("LAYOUT")
      .default_text("that of --init-from, or base");
  add_train_options(command, options.train);
  command.option("--alpha", tables.rule.alpha, "The learning rate", 0, 2);
  command.option("--epsilon", tables.epsilon, "The share of moves that are played at random", 0, 1);
  command
      .custom("--train-seed", "Which moves those are",
              [&tables](const std::string& text) { tables.train_seed = parse_seed(text); })
      .value_name("SEED")
      .default_value("0");
  command.option("--optimistic", tables.optimistic_rises,
                 "What a board is worth to fresh tables, in bonuses of 17,000 points", -10'000,
                 10'000);
  command.option("--delta-clamp", tables.rule.delta_clamp,
                 "The largest error that an update follows, in those bonuses", 0, 10'000);
  command.option("--reveal-samples", tables.reveal_samples, "Reveal strata for each column", 1,
                 1024);
  command.example(
      "drop7 train tables --layout base --seeds-start 0x10000000 --seeds-count 1e7 --moves 2e8 "
      "--out runs/base");
  command.example(
      "drop7 train tables --layout base,fill=occ5 --init-from runs/base/final.d7t --seeds-start "
      "0x11000000 --seeds-count 1e7 --moves 2e8 --out runs/occ5");
  run_trainer(command, options.train, [&options] { train(options); });
}

const Subcommand kEntry(Activity::kTrain, "train tables", "Train n-tuple tables by self-play",
                        define);

}  // namespace
}  // namespace drop7::train_tables_command
