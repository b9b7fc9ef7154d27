// Fitting a survival network to corpora.
#pragma once

#include "train/run_loop.h"
#include "train/survival/learner.h"

namespace drop7 {

struct SurvivalJob : TrainingJob {
  std::vector<fs::path> corpora;
  std::vector<double> shares;
  SurvivalSettings survival;

  void declare(Fields& fields);
};

struct SurvivalResult {
  RunResult run;
  // If the run has finished: each corpus's file name, and the fit to its test games.
  std::vector<std::pair<std::string, SurvivalFit>> tests{};

  // The document that is left in fit.json.
  Node fit() const;
};

// Like "1,000 rows, loss 0.1234, correlation with log lifetime 0.9000".
std::string fit_line(const SurvivalFit& fit);

// Throws UserError. A run that is stopped returns a result that is not finished.
SurvivalResult train_survival(SurvivalJob job);

}  // namespace drop7
