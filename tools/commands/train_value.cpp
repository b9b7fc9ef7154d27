#include <fmt/format.h>

#include "drop7/error.h"
#include "tools/cli/launch.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/train_options.h"
#include "train/value/learner.h"

namespace drop7::train_value_command {
namespace {

struct Options {
  TrainOptions train;
  ValueSettings value;
  std::optional<double> lambda;
  SearchTraining search{.policy = {"none"}};
  std::string targets = "played";
};

void add_learner_options(Command& command, ValueSettings& value) {
  const NetworkShape usual;
  command
      .option("--width", value.width, "Each accumulator's size, a multiple of 64", kWidthStep,
              kMostWidth)
      .default_text(fmt::format("that of --init-from, or {}", usual.width));
  command
      .option("--hidden-pairs", value.pairs, "Pairs of hidden units, a multiple of 16", kPairStep,
              kMostPairs)
      .default_text(fmt::format("that of --init-from, or {}", usual.pairs));
  command.option("--batch", value.batch, "Moves played and learned in a step, a multiple of 128",
                 kBatchLanes, kMostBatch);
  command.option("--pool", value.pool,
                 "The shuffle buffer: samples that wait before any is learned", 0, 1 << 22);
  command.option("--learning-rate", value.learning_rate, "Adam's rate, before it falls", 0.0, 0.1);
  command.option("--decay-share", value.decay_share,
                 "The last share of the budget, over which the rate falls", 0.001, 1.0);
}

// Returns the option that names the policy.
Option add_search_options(Command& command, Options& options) {
  const Option policy = add_policy_options(command, options.search.policy).default_text("one ply");
  command.choice("--targets", options.targets,
                 "With --policy: the one-ply value of the column played, the search's own, or the "
                 "tree search's for each board that it expands",
                 target_names());
  command.option("--visited", options.search.visited,
                 "With --policy: also learn this many of the boards that each search values", 0,
                 1000);
  command
      .option("--lambda", options.lambda,
              "How far the targets look ahead; 0 by default with --targets search", 0.0, 1.0)
      .default_text("0.5");
  return policy;
}

ValueSettings settings_of(const Options& options, bool with_search) {
  ValueSettings settings = options.value;
  settings.seeds = options.train.run.seeds;
  settings.move_cap = options.train.run.move_cap;
  settings.resumes = options.train.run.resume;
  SearchTraining search = options.search;
  const std::vector<std::string> names = target_names();
  search.targets = static_cast<Targets>(std::ranges::find(names, options.targets) - names.begin());
  const bool own_values = search.targets != Targets::kPlayed;
  // A search's value has already looked past the next move's surprise.
  settings.lambda = options.lambda.value_or(own_values ? 0 : settings.lambda);
  if (search.targets == Targets::kExpanded && settings.lambda != 0)
    throw UserError("--targets expanded takes no --lambda");
  if (with_search) {
    settings.search = search;
  } else if (has_settings(search.policy) || own_values || search.visited != 0) {
    throw UserError("a search's settings need --policy");
  }
  return settings;
}

void require_effects(const TrainOptions& train, const ValueSettings& settings) {
  const RunSettings& run = train.run;
  if (settings.learning_rate == 0)
    train.refuse("learning-rate", "at 0 the run would learn nothing");
  if (run.moves && *run.moves <= static_cast<std::uint64_t>(settings.pool))
    train.refuse("pool", "nothing is learned until it is full, and the budget would not fill it");
  if (!run.moves && !run.games && !run.wall_seconds)
    train.refuse("decay-share", "it is a share of --moves, --games or --wall-seconds");
}

// A checkpoint has the shape, and knows the player.
fs::path starting_network(const TrainOptions& train) {
  return train.run.resume ? train.run.folder / "checkpoint.d7n" : train.init_from;
}

void train(TrainOptions& options, const ValueSettings& settings, const fs::path& start,
           Ranks* ranks) {
  if (ranks == nullptr)
    return train_and_report(options,
                            [&] { return std::make_unique<ValueLearner>(settings, start); });
  if (ranks->rank() != 0) return follow_value_training(*ranks, settings, options.run.threads);
  const std::unique_ptr<Ranks, void (*)(Ranks*)> at_the_end(
      ranks, [](Ranks* all) { dismiss_followers(*all); });
  options.run.ranks = ranks->count();
  train_and_report(options, [&] { return lead_value_training(*ranks, settings, start); });
}

void define(Command& command) {
  auto& options = command.state<Options>();
  options.train.run.seeds = options.value.seeds;
  add_train_options(command, options.train);
  add_learner_options(command, options.value);
  const Option policy = add_search_options(command, options);
  command.describe(
      "The network plays itself one ply deep, or with the search that --policy names, and learns "
      "the points still to come. With a budget in moves, every thread count and processor trains "
      "the same network. `--init-from best` starts from the built-in network.");
  command.example("drop7 train value --wall-seconds 600 --out runs/value");
  command.example("drop7 play --policy best --weights runs/value/final.d7n --seeds 0x01000000:64");
  command.example(
      "mpirun -n 4 --bind-to none drop7 train value --moves 1e9 --continue --out runs/long");
  command.runs_on_every_rank();
  run_trainer(command, options.train, [&options, policy] {
    options.train.run.subject = "value network";
    const ValueSettings settings = settings_of(options, policy.given());
    const fs::path start = starting_network(options.train);
    require_effects(options.train, settings);
    if (is_only_checking()) return train(options.train, settings, start, nullptr);
    spread(options.train.run.threads, options.train.threads_option->given(),
           [&](Ranks* ranks) { train(options.train, settings, start, ranks); });
  });
}

const Subcommand kEntry(Activity::kTrain, "train value", "Train a value network by self-play",
                        define);

}  // namespace
}  // namespace drop7::train_value_command
