#include "train/jobs/label_fields.h"

#include <fmt/format.h>

#include "base/runtime/progress.h"

namespace drop7 {

void LabelFields::declare(Fields& fields) {
  fields.from_here(AtResume::kFree);
  fields
      .option("--labels", files,
              "Learn from these files of labels, or folders of them, and play no games")
      .takes_several();
  fields.option("--epochs", epochs, "Passes over the --labels", 1, 10'000)
      .default_text("1, without another budget");
}

LabelSet LabelFields::open(TrainingJob& job, const Fields& fields,
                           std::initializer_list<const char*> of_play) {
  for (const char* key : of_play) {
    if (fields.is_given(key))
      throw UserError(fmt::format("--{}: a run on --labels plays no games", key));
  }
  if (job.games) throw UserError("--games: a run on --labels plays none; give --epochs");
  if (job.moves && epochs) throw UserError("give --epochs or --moves, not both: set one to none");
  files = label_files(files);
  LabelSet set(files);
  if (set.held_out() == 0) note("These labels have too few games for any to be held out.");
  for (const LabelSummary& file : set.summaries()) job.stored_seeds.push_back(file.seeds());
  if (!epochs && !job.moves && !job.wall_seconds) epochs = 1;
  if (epochs) job.epoch_moves = *epochs * set.to_learn();
  return set;
}

}  // namespace drop7
