#include "train/jobs/value_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "search/named/policy_fields.h"
#include "train/labels/learner.h"
#include "train/training.h"
#include "train/value/learner.h"

namespace drop7 {
namespace {

constexpr const char* kValueSubject = "value network";
constexpr int kLabelBatch = 8192;
constexpr int kLabelPool = 1 << 20;

// For a new network with only a time to train in: sets what the job leaves out of these fields.
void choose_for_time(ValueJob& job, const Training& training, int threads, bool only_design) {
  if (!job.wall_seconds || job.moves || job.games || job.labels.epochs ||
      training.checkpoint() != nullptr || !job.init_from.empty())
    return;
  const ValueSettings plan = settings_for_time(*job.wall_seconds, threads);
  const auto choose = [&](const char* key, auto ValueSettings::*field) {
    if (!training.fields().is_set(key)) job.value.*field = plan.*field;
  };
  choose("width", &ValueSettings::width);
  choose("hidden-pairs", &ValueSettings::pairs);
  choose("inputs", &ValueSettings::inputs);
  if (only_design) return;
  choose("batch", &ValueSettings::batch);
  choose("pool", &ValueSettings::pool);
  choose("search-share", &ValueSettings::search_share);
}

// Carries the job's other fields into job.value.
void settle_self_play(ValueJob& job) {
  ValueSettings& value = job.value;
  value.seeds = job.seeds;
  value.move_cap = job.move_cap;
  const std::vector<std::string> names = target_names();
  const auto targets = static_cast<Targets>(std::ranges::find(names, job.targets) - names.begin());
  // A search's value has already looked past the next move's surprise.
  job.lambda = value.lambda = job.lambda.value_or(targets == Targets::kPlayed ? value.lambda : 0);
  if (targets == Targets::kExpanded && value.lambda != 0)
    throw UserError("--targets expanded takes no --lambda");
  if (job.policy.policy.empty()) {
    if (has_settings(job.policy) || targets != Targets::kPlayed || job.visited != 0)
      throw UserError("a search's settings need --policy");
    return;
  }
  if (value.search_share != 0)
    throw UserError("--search-share is for a run without --policy: leave one out, or set it to 0");
  value.search = {job.policy, targets, job.visited};
}

RunResult train_by_play(ValueJob& job, Training& training, Ranks* ranks, int threads) {
  if (job.labels.epochs) throw UserError("--epochs needs --labels");
  // A run's folder may have come from anyone.
  if (!training.fields().is_given("policy"))
    require_named(job.policy, {}, "the run's log", "--policy");
  if (job.policy.policy.empty()) choose_for_time(job, training, threads, /*only_design=*/false);
  settle_self_play(job);
  if (job.moves && *job.moves <= static_cast<std::uint64_t>(job.value.pool))
    training.refuse("pool",
                    "nothing is learned until it is full, and the budget would not fill it");
  for (const char* share : {"decay-share", "search-share"}) {
    if (!job.moves && !job.games && !job.wall_seconds)
      training.refuse(share, "it is a share of --moves, --games or --wall-seconds");
  }
  return training.run([&]() -> std::unique_ptr<Learner> {
    auto start = starting_network(job.value, training.start(), needs_error(job.value));
    if (ranks == nullptr) return std::make_unique<ValueLearner>(job.value, std::move(start));
    job.ranks = ranks->count();
    return lead_value_training(*ranks, job.value, std::move(start), training.fields().record());
  });
}

RunResult train_on_labels(ValueJob& job, Training& training) {
  const Fields& fields = training.fields();
  const LabelSet set = job.labels.open(job, fields,
                                       {"policy", "weights", "blend", "effort", "set", "targets",
                                        "visited", "lambda", "search-share", "seeds-count"});
  // Those that it inherits from a run of self-play stay out of its record.
  job.policy = {};
  job.targets = ValueJob().targets;
  job.lambda.reset();
  job.value.search_share = job.visited = 0;

  ValueSettings& value = job.value;
  value.seeds = job.seeds;
  choose_for_time(job, training, job.threads, /*only_design=*/true);
  if (!fields.is_set("pool")) value.pool = kLabelPool;
  // An epoch of few labels still takes some 64 steps.
  if (!fields.is_set("batch"))
    value.batch = static_cast<int>(std::clamp<std::uint64_t>(
        job.labels.epochs ? std::bit_floor(set.to_learn() / 64) : kLabelBatch, kBatchSlices,
        kLabelBatch));
  return training.run([&] {
    if (job.validation.seeds.count == 0)
      training.refuse("move-cap", "with --labels it is for validation alone");
    auto start = starting_network(value, training.start(), /*needs_error=*/true);
    return make_label_learner(set, value, std::move(start), job.epoch_moves.value_or(UINT64_MAX));
  });
}

// What a rank that follows makes of the first one's record.
ValueSettings settings_from(const Node& record) {
  ValueJob job;
  Fields(job).inherit(record, Fields::Source::kRecord);
  settle_self_play(job);
  return job.value;
}

}  // namespace

void ValueJob::declare(Fields& fields) {
  TrainingJob::declare(fields);
  declare_self_play(fields);
  const NetworkShape usual;
  fields
      .option("--width", value.width, "Weights in each feature's row, a multiple of 64", kWidthStep,
              kMostWidth)
      .default_text(fmt::format("that of --init-from, or {}", usual.width));
  fields
      .option("--hidden-pairs", value.pairs, "Pairs of hidden units, a multiple of 16", kPairStep,
              kMostPairs)
      .default_text(fmt::format("that of --init-from, or {}", usual.pairs));
  const auto take_inputs = [this](const std::string& text) {
    std::ranges::copy(split(to_lower(text), ", "), std::back_inserter(value.inputs));
  };
  fields
      .custom("--inputs", "Features to add, or basic for none; of " + join(input_names(), ", "),
              take_inputs, [this] { return text_or_null(join(value.inputs, ",")); })
      .value_name("NAME,...")
      .repeatable();
  fields.option("--batch", value.batch,
                fmt::format("Moves a step, a multiple of 128; up to {} with --labels", kLabelBatch),
                kBatchSlices, kMostBatch);
  fields.option("--pool", value.pool,
                fmt::format("The shuffle buffer: samples that wait before any is learned; {} with "
                            "--labels",
                            kLabelPool),
                0, 1 << 22);
  fields.option("--learning-rate", value.learning_rate, "Adam's rate, before it falls", 0, 0.1);
  fields.option("--decay-share", value.decay_share,
                "The last share of the budget, over which the rate falls", 0.001, 1);
  add_policy_fields(fields, policy).default_text("one ply");
  fields.choice("--targets", targets,
                "With --policy: the one-ply value of the column played, the search's own, or the "
                "tree search's for each board that it expands",
                target_names());
  fields.option("--visited", visited, "With --policy: also learn this many boards of each search",
                0, 1000);
  fields
      .option("--search-share", value.search_share,
              "The last share of the budget, in which the tree search teaches; without --policy", 0,
              1)
      .default_text("0, or chosen for --wall-seconds");
  fields.option("--lambda", lambda, "How far targets look ahead; 0 with --targets search", 0, 1)
      .default_text("0.5");
  labels.declare(fields);
}

bool spreads_over_ranks(ValueJob job) {
  job.subject = kValueSubject;
  Fields fields(job);
  inherit_settings(job, fields);
  return job.labels.files.empty();
}

RunResult train_value(ValueJob job, Ranks* ranks) {
  int threads = ranks == nullptr ? job.threads : 0;
  if (ranks != nullptr) {
    for (const std::string& count : ranks->gather(std::to_string(job.threads)))
      threads += std::stoi(count);
    if (ranks->rank() != 0) {
      follow_value_training(*ranks, settings_from, job.threads);
      return {};
    }
  }
  const std::unique_ptr<Ranks, void (*)(Ranks*)> at_the_end(
      ranks, [](Ranks* all) { dismiss_followers(*all); });
  Training training(job, kValueSubject);
  job.value.resumed = training.checkpoint();
  if (job.value.learning_rate == 0)
    training.refuse("learning-rate", "at 0 the run would learn nothing");
  return job.labels.files.empty() ? train_by_play(job, training, ranks, threads)
                                  : train_on_labels(job, training);
}

}  // namespace drop7
