#include "train/jobs/tables_job.h"

#include "train/training.h"

namespace drop7 {

void TablesJob::declare(Fields& fields) {
  TrainingJob::declare(fields);
  declare_self_play(fields);
  fields
      .custom(
          "--layout",
          "Families (rows, cols, win23, win32, win24, win42), phase=none|cols|all and "
          "fill=none|occ5|hgt5, with commas between; or base, or wide",
          [this](const std::string& text) { tables.layout = Layout(text).text(); },
          [this] { return text_or_null(tables.layout); })
      .value_name("LAYOUT")
      .default_text("that of --init-from, or base");
  fields.option("--alpha", tables.rule.alpha, "The learning rate", 0, 2);
  fields.option("--epsilon", tables.epsilon, "The share of moves that are played at random", 0, 1);
  fields.seed("--train-seed", tables.train_seed, "Which moves those are");
  fields.option("--optimistic", tables.optimistic_rises,
                "What a board is worth to fresh tables, in bonuses of 17,000 points", -10'000,
                10'000);
  fields.option("--delta-clamp", tables.rule.delta_clamp,
                "The largest error that an update follows, in those bonuses", 0, 10'000);
  fields.option("--reveal-samples", tables.reveal_samples, "Reveal strata for each column", 1,
                1024);
}

RunResult train_tables(TablesJob job) {
  Training training(job, "tables");
  TableTraining& tables = job.tables;
  if (tables.rule.alpha == 0) training.refuse("alpha", "at 0 the run would learn nothing");
  if (tables.rule.delta_clamp == 0)
    training.refuse("delta-clamp", "at 0 the run would learn nothing");
  if (tables.epsilon == 0) training.refuse("train-seed", "it picks the random moves of --epsilon");
  if (tables.epsilon == 1) training.refuse("reveal-samples", "with --epsilon 1 no move is chosen");
  if (!job.init_from.empty())
    training.refuse("optimistic", "the tables of --init-from keep their own starting value");
  return training.run([&] {
    tables.seeds = job.seeds;
    tables.move_cap = job.move_cap;
    tables.init_from = training.start();
    tables.resumes = training.checkpoint() != nullptr;
    auto learner = std::make_unique<TableLearner>(tables);
    if (tables.layout.empty() || !tables.resumes) tables.layout = learner->tables().layout.text();
    job.subject += " " + tables.layout;
    return learner;
  });
}

}  // namespace drop7
