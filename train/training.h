// From a trainer's job to its run. A trainer's library call is:
//
//   RunResult train_things(ThingsJob job) {
//     Training training(job, "things");
//     return training.run([&] { return std::make_unique<ThingLearner>(job); });
//   }
#pragma once

#include "base/runs/run_folder.h"
#include "train/progress_log.h"
#include "train/run_loop.h"

namespace drop7 {

// Sets what is not given from a TOML file. Returns the file's `format`, which is for a command
// alone, or null. Throws UserError.
Node inherit_file(Fields& fields, const fs::path& file);

// Sets what the job does not give from its --settings, and then from the log of the run that it
// resumes. Returns that log. Throws UserError.
std::optional<RunHistory> inherit_settings(TrainingJob& job, Fields& fields);

// The folder's frozen model, or else its final one or its checkpoint. Empty if it has none.
fs::path trained_model_in(const fs::path& folder);
// Whether the folder has a checkpoint or a model, which a new run would replace.
bool holds_trained_work(const fs::path& folder);

// Every member throws UserError.
class Training {
 public:
  // Completes the job from what it inherits, and checks its fields. The job must outlive this.
  template <class Job>
  Training(Job& job, const char* subject) : job_(job), fields_(job) {
    job.subject = subject;
    open();
  }

  const Fields& fields() const { return fields_; }
  // Null unless the run goes on from one.
  const Checkpoint* checkpoint() const { return checkpoint_ ? &*checkpoint_ : nullptr; }
  // The model that the learner starts from: the checkpoint, --init-from, or none.
  fs::path start() const;

  // Refuses a field that a new run was given. A run that goes on keeps what it began with.
  void refuse(const char* key, const char* reason) const;

  // Makes the learner only once the job and its folder have passed their checks. Making it may
  // settle more of the job's fields, as a starting model does the shape.
  RunResult run(const std::function<std::unique_ptr<Learner>()>& make_learner);

 private:
  void open();
  void lock_folder();
  void require_same_run(const Learner& learner) const;
  void require_more_to_do(const TrainingTotals& totals) const;
  std::optional<RunResult> finished_before(const Learner& learner) const;

  TrainingJob& job_;
  Fields fields_;
  std::optional<RunFolder> folder_;
  std::optional<RunHistory> log_;
  std::optional<Checkpoint> checkpoint_;
};

// A trial of a training run. It refuses what the run would refuse, and leaves a model of the right
// shape for later steps to be tried on. It keeps no log, and enters no seeds in the ledger, so its
// model must be thrown away.

// Trains for the job's `trial_seconds`. If those are above 0, the result has a rough `cost`.
RunResult run_trial(const TrainingJob& job, Learner& learner);

}  // namespace drop7
