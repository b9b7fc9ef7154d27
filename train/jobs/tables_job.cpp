#include "train/jobs/tables_job.h"

#include <fmt/format.h>

#include "base/runtime/progress.h"
#include "search/named/policy_fields.h"
#include "search/named/recorded.h"
#include "search/record.h"
#include "train/training.h"

namespace drop7 {
namespace {

LoadedLeaf load_teacher(PolicySpec spec, const Checkpoint* resumed) {
  const std::string name = usual_spelling(spec.policy);
  if (const auto family = parse_name(name).family; family && name != family->name && name != kBest)
    throw UserError(
        fmt::format("it is a leaf, and would not search as {} does: name {}", name, family->name));
  if (const Node* record = resumed != nullptr ? resumed->run.notes.find("teacher") : nullptr)
    spec = as_recorded(spec, read_policy_node(*record));
  LoadedLeaf teacher = load_leaf(spec);
  if (!teacher.leaf->estimates_points_to_come() || teacher.leaf->reads_next_disc()) {
    throw UserError(teacher.info.name +
                    " does not estimate the points to come from the board and the rise counter");
  }
  return teacher;
}

// Sets what a new run leaves out, and that depends on its teacher and its budget.
void choose_recipe(TablesJob& job, const Fields& fields) {
  TableTraining& tables = job.tables;
  const auto choose = [&](const char* key, auto TableTraining::*field,
                          const TableTraining& recipe) {
    if (!fields.is_set(key)) tables.*field = recipe.*field;
  };
  const bool has_count = job.most_moves() || job.games;
  const bool has_only_time = job.wall_seconds && !has_count;
  const bool is_new = job.init_from.empty();
  if (!job.is_taught() && !(is_new && has_only_time && tables.layout.empty())) return;
  const TableTraining recipe =
      job.is_taught() ? taught_recipe(has_only_time ? std::optional(*job.wall_seconds * job.threads)
                                                    : std::nullopt)
                      : self_play_recipe();
  if (has_count || job.wall_seconds) choose("decay-share", &TableTraining::decay_share, recipe);
  if (!is_new) return;
  if (tables.layout.empty()) tables.layout = Layout(recipe.layout).text();
  choose("optimistic", &TableTraining::optimistic_rises, recipe);
  choose("reveal-samples", &TableTraining::reveal_samples, recipe);
}

void refuse_what_has_no_effect(const TablesJob& job, const Training& training) {
  const TableTraining& tables = job.tables;
  const auto refuse_if = [&](bool is_idle, const char* key, const char* reason) {
    if (is_idle) training.refuse(key, reason);
  };
  const bool has_teacher = !job.teacher.policy.empty();
  refuse_if(tables.rule.alpha == 0, "alpha", "at 0 the run would learn nothing");
  refuse_if(tables.rule.delta_clamp == 0, "delta-clamp", "at 0 the run would learn nothing");
  refuse_if(tables.epsilon == 0 && !job.is_taught() && tables.visited == 0, "train-seed",
            "it picks the random moves of --epsilon, and the boards that a teacher values");
  for (const char* key : {"reveal-samples", "search-depth", "visited"})
    refuse_if(tables.epsilon == 1, key, "with --epsilon 1 no move is chosen");
  refuse_if(has_teacher && !tables.search_depth, "reveal-samples",
            "the teacher plays, unless you give --search-depth");
  refuse_if(tables.visited != 0 && !tables.search_depth, "visited", "it needs a --search-depth");
  refuse_if(has_teacher, "lambda", "a teacher gives the targets, so they do not look ahead");
  refuse_if(!job.init_from.empty(), "optimistic",
            "the tables of --init-from keep their own starting value");
  refuse_if(tables.decay_share != 0 && !job.most_moves() && !job.games && !job.wall_seconds,
            "decay-share", "it is a share of --moves, --games or --wall-seconds");
}

// A sigmoid reaches neither 0 nor its top.
void require_reachable_start(const TableTraining& tables) {
  const Layout layout(tables.layout.empty() ? kBaseLayout : tables.layout);
  const float start = tables.optimistic_rises;
  if (std::abs(layout.value_of_sum(layout.sum_of_value(start)) - start) < start / 1000 ||
      !layout.has_sigmoid())
    return;
  throw UserError(fmt::format("--optimistic: with {}, no board can be worth {} bonuses",
                              layout.output_text(), start));
}

}  // namespace

void TablesJob::declare(Fields& fields) {
  TrainingJob::declare(fields);
  declare_self_play(fields);
  fields
      .custom(
          "--layout",
          "Families and settings with commas between, like "
          "'cols,win22+phase,shape=x../xxx,mirror'; "
          "or base, wide, small or large",
          [this](const std::string& text) { tables.layout = Layout(text).text(); },
          [this] { return text_or_null(tables.layout); })
      .value_name("LAYOUT")
      .default_text("that of --init-from; one chosen for a teacher or for --wall-seconds; or base");
  add_teacher_options(fields, teacher);
  fields.option("--alpha", tables.rule.alpha, "The learning rate", 0, 2);
  fields
      .option("--decay-share", tables.decay_share,
              "The last share of the budget, over which the learning rate falls to 0", 0, 1)
      .default_text("0, or chosen for a teacher or for --wall-seconds");
  fields.option("--lambda", tables.lambda, "How far the targets of self-play look ahead", 0, 1);
  fields
      .option("--search-depth", tables.search_depth,
              "The tables play the games themselves, searching so many plies", 1, 4)
      .default_text("1, unless a teacher plays");
  fields.option("--visited", tables.visited,
                "With --search-depth: also learn this many boards of each search", 0, 1000);
  fields.option("--epsilon", tables.epsilon, "The share of moves that are played at random", 0, 1);
  fields.seed("--train-seed", tables.train_seed,
              "Seeds the random moves, the sampling of boards and the order of labels");
  fields
      .option("--optimistic", tables.optimistic_rises,
              "What a board is worth to fresh tables, in bonuses of 17,000 points", -10'000, 10'000)
      .default_text("20, or chosen for a teacher or for --wall-seconds");
  fields.option("--delta-clamp", tables.rule.delta_clamp,
                "The largest error that an update follows, in bonuses of 17,000 points", 0, 10'000);
  fields.option("--reveal-samples", tables.reveal_samples,
                "Samples of the hidden numbers for each column", 1, 1024);
  labels.declare(fields);
}

RunResult train_tables(TablesJob job) {
  Training training(job, "tables");
  TableTraining& tables = job.tables;
  std::optional<LabelSet> labels;
  if (!job.labels.files.empty()) {
    if (!job.teacher.policy.empty()) throw UserError("give --teacher or --labels, not both");
    tables.labels =
        &labels.emplace(job.labels.open(job, training.fields(),
                                        {"seeds-start", "seeds-count", "lambda", "search-depth",
                                         "visited", "epsilon", "reveal-samples"}));
  } else if (job.labels.epochs) {
    throw UserError("--epochs needs --labels");
  }
  if (training.checkpoint() == nullptr) choose_recipe(job, training.fields());
  refuse_what_has_no_effect(job, training);
  if (job.init_from.empty()) require_reachable_start(tables);
  return training.run([&] {
    if (labels && job.validation.seeds.count == 0)
      training.refuse("move-cap", "with --labels it is for validation alone");
    if (!job.teacher.policy.empty()) {
      tables.teacher =
          reading("--teacher", [&] { return load_teacher(job.teacher, training.checkpoint()); });
    }
    tables.seeds = job.seeds;
    tables.move_cap = job.move_cap;
    tables.init_from = training.start();
    tables.resumes = training.checkpoint() != nullptr;
    auto learner = std::make_unique<TableLearner>(tables);
    const std::string& layout = learner->tables().layout.text();
    if (tables.layout.empty()) tables.layout = layout;
    if (!tables.resumes && layout != tables.layout)
      note("So that no value changes, the old families stay beside the new ones: " + layout);
    job.subject += " " + layout;
    return learner;
  });
}

}  // namespace drop7
