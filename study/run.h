// `drop7 screen`: from an experiment file to its verdicts, by way of any models and choices.
#pragma once

#include "screen/screen.h"

namespace drop7 {

constexpr const char* kStudyFile = "study.json";

// A model or a choice, and its folder within the study's.
struct StudyStep {
  std::string name;
  std::string folder;
};
// The steps before the screen of the study that has begun in that folder. Throws UserError.
std::vector<StudyStep> study_steps(const fs::path& folder);

// Starts or resumes it. MPI ranks other than the first get an empty result, and play only in the
// screen itself. Throws UserError, CheckFailure, or Interrupted or Paused once its work is saved.
ScreenResult run_screen(ScreenJob job, const Cluster& cluster = {});

}  // namespace drop7
