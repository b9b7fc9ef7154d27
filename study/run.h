// `drop7 screen`: from an experiment file to its verdicts, by way of any models and choices.
#pragma once

#include "screen/screen.h"

namespace drop7 {

// Starts or resumes it. MPI ranks other than the first get an empty result, and play only in the
// screen itself. Throws UserError, GateFailure, or Interrupted or Paused once its work is saved.
ScreenResult run_screen(ScreenJob job, const Cluster& cluster = {});

}  // namespace drop7
