#include <fmt/format.h>

#include "base/text/text.h"
#include "drop7/error.h"
#include "tools/cli/launch.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/train_options.h"
#include "train/labels/learner.h"
#include "train/value/learner.h"
#include "train/value/timed_plan.h"

namespace drop7::train_value_command {
namespace {

struct Options {
  TrainOptions train;
  ValueSettings value;
  std::optional<double> lambda;
  SearchTraining search{.policy = {"none"}};
  std::string targets = "played";
  std::vector<fs::path> labels;
  std::optional<int> epochs;
  std::map<std::string, Option> chosen;  // those whose defaults depend on the kind of run

  // Gives such an option that default, in the run's record too.
  template <class Value>
  void choose(const std::string& name, Value& target, Value usual) {
    if (chosen.at(name).given()) return;
    target = usual;
    train.run.options[name] = {fmt::to_string(usual)};
  }
};

constexpr int kLabelBatch = 8192;
constexpr int kLabelPool = 1 << 20;

void add_design_options(Command& command, ValueSettings& value) {
  const NetworkShape usual;
  command.option("--width", value.width, "Channels, a multiple of 64", kWidthStep, kMostWidth)
      .default_text(fmt::format("that of --init-from, or {}", usual.width));
  command.option("--hidden-pairs", value.pairs, "A multiple of 16", kPairStep, kMostPairs)
      .default_text(fmt::format("that of --init-from, or {}", usual.pairs));
  command
      .custom("--inputs", "Features to add, or basic for none; of " + join(input_names(), ", "),
              [&value](const std::string& text) { value.inputs = split(to_lower(text), ", "); })
      .value_name("NAME,...");
}

void add_learner_options(Command& command, Options& options) {
  ValueSettings& value = options.value;
  options.chosen.emplace(
      "batch",
      command.option("--batch", value.batch,
                     fmt::format("Moves a step, a multiple of 128; {} with --labels", kLabelBatch),
                     kBatchLanes, kMostBatch));
  options.chosen.emplace(
      "pool",
      command.option(
          "--pool", value.pool,
          fmt::format(
              "The shuffle buffer: samples that wait before any is learned; {} with --labels",
              kLabelPool),
          0, 1 << 22));
  command.option("--learning-rate", value.learning_rate, "Adam's rate, before it falls", 0.0, 0.1);
  command.option("--decay-share", value.decay_share,
                 "The last share of the budget, over which the rate falls", 0.001, 1.0);
  command.option("--labels", options.labels,
                 "Learn from this file of labels, and play no games; may be repeated");
  command.option("--epochs", options.epochs, "Passes over the --labels", 1, 10'000)
      .default_text("1, without another budget");
}

// Returns the option that names the policy.
Option add_search_options(Command& command, Options& options) {
  const Option policy = add_policy_options(command, options.search.policy).default_text("one ply");
  command.choice("--targets", options.targets,
                 "With --policy: the one-ply value of the column played, the search's own, or the "
                 "tree search's for each board that it expands",
                 target_names());
  command.option("--visited", options.search.visited,
                 "With --policy: also learn this many boards of each search", 0, 1000);
  options.chosen.emplace(
      "search-share",
      command
          .option(
              "--search-share", options.value.search_share,
              "The last share of the budget, in which the tree search teaches; without --policy",
              0.0, 1.0)
          .default_text("0, or chosen for --wall-seconds"));
  command
      .option("--lambda", options.lambda, "How far targets look ahead; 0 with --targets search",
              0.0, 1.0)
      .default_text("0.5");
  return policy;
}

// A new network with only a time to train in.
void choose_for_time(Options& options, int threads) {
  const RunSettings& run = options.train.run;
  if (!run.wall_seconds || run.moves || run.games || run.resume || !options.train.init_from.empty())
    return;
  const ValueSettings plan = settings_for_time(*run.wall_seconds, threads);
  ValueSettings& value = options.value;
  if (!value.width) value.width = plan.width;
  if (!value.pairs) value.pairs = plan.pairs;
  if (value.inputs.empty()) value.inputs = plan.inputs;
  options.choose("batch", value.batch, plan.batch);
  options.choose("pool", value.pool, plan.pool);
  options.choose("search-share", value.search_share, plan.search_share);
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
  if (with_search && settings.search_share != 0)
    throw UserError("--search-share is for a run without --policy: leave one out, or set it to 0");
  if (with_search) {
    settings.search = search;
  } else if (has_settings(search.policy) || own_values || search.visited != 0) {
    throw UserError("a search's settings need --policy");
  }
  return settings;
}

void require_effects(const TrainOptions& train, const ValueSettings& settings) {
  const RunSettings& run = train.run;

  if (run.moves && *run.moves <= static_cast<std::uint64_t>(settings.pool))
    train.refuse("pool", "nothing is learned until it is full, and the budget would not fill it");
  if (run.moves || run.games || run.wall_seconds) return;
  for (const char* share : {"decay-share", "search-share"})
    train.refuse(share, "it is a share of --moves, --games or --wall-seconds");
}

// A checkpoint has the shape, and knows the player.
fs::path start_of(const TrainOptions& train) {
  return train.run.resume ? train.run.folder / "checkpoint.d7n" : train.init_from;
}

int threads_of_all(int threads, Ranks* ranks) {
  if (ranks == nullptr) return threads;
  int all = 0;
  for (const std::string& count : ranks->gather(std::to_string(threads))) all += std::stoi(count);
  return all;
}

void train_by_play(Options& options, bool with_search, Ranks* ranks) {
  TrainOptions& train = options.train;
  if (!with_search) choose_for_time(options, threads_of_all(train.run.threads, ranks));
  const ValueSettings settings = settings_of(options, with_search);
  const fs::path start = start_of(train);
  if (ranks == nullptr)
    return train_and_report(train, [&] { return std::make_unique<ValueLearner>(settings, start); });
  if (ranks->rank() != 0) return follow_value_training(*ranks, settings, train.run.threads);
  const std::unique_ptr<Ranks, void (*)(Ranks*)> at_the_end(
      ranks, [](Ranks* all) { dismiss_followers(*all); });
  train.run.ranks = ranks->count();
  train_and_report(train, [&] { return lead_value_training(*ranks, settings, start); });
}

void train_on_labels(Options& options) {
  TrainOptions& train = options.train;
  RunSettings& run = train.run;
  for (const char* name : {"policy", "weights", "blend", "effort", "set", "targets", "visited",
                           "lambda", "search-share", "seeds-count"}) {
    if (train.sources.asked.contains(name))
      throw UserError(fmt::format("--{}: a run on --labels plays no games", name));
  }
  if (run.games) throw UserError("--games: a run on --labels plays none; give --epochs");
  if (run.validation.seeds.count == 0)
    train.refuse("move-cap", "with --labels it is for validation alone");
  if (run.moves && options.epochs) throw UserError("give --epochs or --moves, not both");
  options.choose("batch", options.value.batch, kLabelBatch);
  options.choose("pool", options.value.pool, kLabelPool);
  ValueSettings settings = options.value;
  settings.seeds = run.seeds;
  settings.resumes = run.resume;

  const LabelSet set(options.labels);
  for (const LabelSummary& file : set.summaries()) {
    if (file.seeds().overlaps(run.validation.seeds))
      throw UserError("the validation seeds overlap the labels' seeds " + to_text(file.seeds()) +
                      ": choose another --validate-start");
  }
  if (set.held_out() == 0) note("These labels have too few games for any to be held out.");
  run.seeds = set.summaries().front().seeds();
  if (options.epochs || (!run.moves && !run.wall_seconds))
    run.moves = std::max<std::uint64_t>(options.epochs.value_or(1) * set.to_learn(), 1);
  const fs::path start = start_of(train);
  train_and_report(train, [&] { return make_label_learner(set, settings, start); });
}

void define(Command& command) {
  auto& options = command.state<Options>();
  options.train.run.seeds = options.value.seeds;
  add_train_options(command, options.train);
  add_design_options(command, options.value);
  add_learner_options(command, options);
  const Option policy = add_search_options(command, options);
  command.describe(
      "It learns the points still to come: from one-ply play, the search that --policy names, or "
      "--labels. With only --wall-seconds, a new network chooses its own design and stages. "
      "--init-from (`best` for the built-in one) is widened or narrowed to the design asked for.");
  command.example("drop7 train value --wall-seconds 600 --out runs/value");
  command.example("drop7 play --policy best --weights runs/value/final.d7n --seeds 0x01000000:64");
  command.example(
      "drop7 train value --labels runs/first.d7l --epochs 2 --inputs popping --out runs/fitted");
  command.example(
      "mpirun -n 4 --bind-to none drop7 train value --moves 1e9 --continue --out runs/long");
  command.runs_on_every_rank();
  run_trainer(command, options.train, [&options, policy] {
    options.train.run.subject = "value network";
    if (options.value.learning_rate == 0)
      options.train.refuse("learning-rate", "at 0 the run would learn nothing");
    if (!options.labels.empty())
      return run_on_first_rank("a run on --labels does not spread over ranks",
                               [&] { train_on_labels(options); });
    if (options.epochs) throw UserError("--epochs needs --labels");
    require_effects(options.train, settings_of(options, policy.given()));
    if (is_only_checking()) return train_by_play(options, policy.given(), nullptr);
    spread(options.train.run.threads, options.train.threads_option->given(),
           [&](Ranks* ranks) { train_by_play(options, policy.given(), ranks); });
  });
}

const Subcommand kEntry(Activity::kTrain, "train value",
                        "Train a value network, by self-play or on labels", define);

}  // namespace
}  // namespace drop7::train_value_command
