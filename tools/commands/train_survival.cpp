#include <fmt/format.h>

#include "base/text/text.h"
#include "tools/cli/train_command.h"
#include "train/jobs/survival_job.h"

namespace drop7::train_survival_command {
namespace {

std::string tests_text(const SurvivalResult& result) {
  std::string text;
  for (const auto& [corpus, fit] : result.tests) {
    std::vector<std::vector<std::string>> table = {
        {"rises", "predicted", "survived", "calibration error"}};
    for (int i = 0; i < kHorizons; ++i) {
      const Calibration& at = fit.horizons[i];
      if (at.rows == 0) continue;
      table.push_back({std::to_string(i + 1), fmt::format("{:.3f}", at.predicted),
                       fmt::format("{:.3f}", at.observed), fmt::format("{:.3f}", at.error)});
    }
    text +=
        fmt::format("Test games of {}: {}\n{}", corpus, fit_line(fit), text_table(table, "rrrr"));
  }
  const SavedModel& model = result.run.final_model;
  return text + model.file.string() + "  " + model.sha256 + "\n";
}

void train(SurvivalJob& job, const std::string& format) {
  const SurvivalResult result = train_survival(job);
  if (!result.run.finished) return report_training(job, result.run, format);
  print(format == "json" ? to_json(result.fit()) : tests_text(result));
}

void define(Command& command) {
  command.describe("Leaves final.d7n and fit.json in DIR. A row counts as a move.");
  command.example("drop7 train survival --corpus runs/fair.d7c --out runs/survival");
  command.example(
      "drop7 train survival --init-from runs/survival/final.d7n --corpus new.d7c --share 0.7 "
      "--corpus runs/fair.d7c --share 0.3 --out runs/tuned");
  run_trainer(command, command.job<SurvivalJob>(), train);
}

const Subcommand kEntry(Activity::kTrain, "train survival", "Fit a survival network to corpora",
                        define);

}  // namespace
}  // namespace drop7::train_survival_command
