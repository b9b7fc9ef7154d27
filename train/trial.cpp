#include "train/trial.h"

#include <algorithm>
#include <cmath>

#include "base/files/file.h"
#include "base/runtime/host.h"
#include "base/runtime/machine.h"
#include "base/runtime/progress.h"
#include "train/run_budget.h"

namespace drop7 {
namespace {

// Tables meet new patterns ever more rarely. Their size is taken to grow as moves^k, where k starts
// at what the trial shows and shrinks by this factor each time that the moves double.
constexpr double kSlowing = 0.93;
// As multiples of what a model's file grows by.
constexpr double kMemoryPerByte = 2.5;
constexpr double kCheckpointPerByte = 2.5;

double growth_over(double doublings, double exponent) {
  return std::exp2(exponent * (1 - std::pow(kSlowing, doublings)) / (1 - kSlowing));
}

}  // namespace

RunResult run_trial(const TrainingJob& job, Learner& learner) {
  prepare_output_folder(job.out);
  RunResult result;
  const fs::path& file = result.final_model.file = job.out / ("final" + learner.file_extension());
  const auto saved_bytes = [&] {
    learner.save(file);
    return static_cast<double>(fs::file_size(file));
  };
  const auto train_for = [&](double seconds) {
    const Stopwatch stopwatch;
    learner.train({.until_moves = job.most_moves().value_or(UINT64_MAX),
                   .until_games = job.games.value_or(UINT64_MAX),
                   .threads = job.threads,
                   .should_stop = [&] { return stop_requested() || stopwatch.seconds() > seconds; },
                   .share_spent = [](std::uint64_t /*moves*/) { return 0.0; }});
    if (stop_requested()) throw Interrupted("interrupted in the dry run");
    result.totals = learner.totals();
    result.seconds += stopwatch.seconds();
    return static_cast<double>(result.totals.moves);
  };
  const double seconds = job.trial_seconds.value_or(0);
  if (seconds == 0) {
    saved_bytes();
    return result;
  }

  const double early_moves = train_for(seconds / 4);
  const double early_bytes = saved_bytes();
  const double moves = train_for(seconds * 3 / 4);
  const double bytes = saved_bytes();
  const double share = RunBudget(job, {}).progress(result.totals, result.seconds);
  const double exponent = moves > early_moves && early_moves > 0
                              ? std::log(bytes / early_bytes) / std::log(moves / early_moves)
                              : 0;
  const double last_bytes = bytes * growth_over(-std::log2(share), std::clamp(exponent, 0.0, 1.0));
  const double models = job.validation.seeds.count == 0 ? 1 : 2;
  result.cost = {result.seconds / share,
                 static_cast<double>(resident_memory()) + kMemoryPerByte * (last_bytes - bytes),
                 (models + kCheckpointPerByte) * last_bytes, last_bytes};
  return result;
}

}  // namespace drop7
