// How far a training run, a screen or a study has come, by the records in its folder.
#pragma once

#include "base/pages/chart.h"
#include "study/run.h"

namespace drop7::web {

struct RunSummary {
  std::string kind{};  // empty if the records cannot be read, and `answer` says why
  std::string answer{};
  bool is_finished = false;
  bool has_no_ending = false;  // its log does not say why it stopped
  std::string progress{};
  std::optional<double> share{};  // of its work that is done
  std::string command{};          // that goes on with it, if that is known
  std::string caption{};          // of its curves
  std::vector<Curve> curves{};
  std::vector<std::string> players{};  // whose worst moves can be shown

  // These two are for a study.
  std::vector<StudyStep> steps{};
  bool is_screening = false;  // or has finished its screen
};

// Throws UserError.
RunSummary run_summary(const fs::path& folder);
// The page of a training run or a finished screen. Throws UserError.
Page run_report(const fs::path& folder);

}  // namespace drop7::web
