#include "tools/train_options.h"
#include "train/value_learner.h"

namespace drop7 {
namespace {

struct Options {
  TrainOptions train;
  ValueSettings value;
};

void add_learner_options(Command& command, ValueSettings& value) {
  command.option("--width", value.shape.width,
                 "Each accumulator's size, a multiple of 64; --init-from brings its own",
                 kWidthStep, kMostWidth);
  command.option("--hidden-pairs", value.shape.pairs,
                 "Pairs of hidden units, a multiple of 16; --init-from brings its own", kPairStep,
                 kMostPairs);
  command.option("--batch", value.batch, "Moves played and learned in a step, a multiple of 128",
                 kBatchLanes, kMostBatch);
  command.option("--pool", value.pool, "Samples that wait, shuffled, before any is learned", 0,
                 1 << 22);
  command.option("--learning-rate", value.learning_rate, "Adam's rate, before it falls", 0.0, 0.1);
  command.option("--decay-share", value.decay_share,
                 "The last share of the budget, over which the rate falls", 0.001, 1.0);
  command.option("--lambda", value.lambda, "How far the targets look ahead", 0.0, 1.0);
}

void define(Command& command) {
  auto& options = command.state<Options>();
  options.train.run.seeds = options.value.seeds;
  add_train_options(command, options.train);
  add_learner_options(command, options.value);
  command.describe(
      "The network plays itself one ply deep and learns the points still to come. With a budget in "
      "moves, every thread count and processor trains the same network.");
  command.example("drop7 train value --wall-seconds 600 --out runs/value");
  command.example("drop7 play --policy best --weights runs/value/final.d7n --seeds 0x50000000:64");
  command.run([&options] {
    options.train.run.subject = "value network";
    train_and_report(options.train, [&options] {
      options.value.seeds = options.train.run.seeds;
      options.value.move_cap = options.train.run.move_cap;
      return make_value_learner(options.value, options.train.init_from);
    });
  });
}

const Subcommand kEntry("train value", "Train a value network by self-play", define);

}  // namespace
}  // namespace drop7
