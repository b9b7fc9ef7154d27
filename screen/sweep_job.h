// Running a sweep: its trainings one after another, and then their screen.
#pragma once

#include "play/job.h"
#include "screen/sweep.h"

namespace drop7 {

struct SweepJob : JobBase {
  fs::path file;
  fs::path out;
  fs::path ledger;
  std::vector<std::string> allowed_commands{};  // see ScreenJob
  std::string command;                          // as it was typed, for the runs' logs

  void declare(Fields& fields);
};

// Starts or resumes it, and returns what it leaves in sweep.json. Throws UserError, GateFailure, or
// Interrupted once its work is saved.
SweepResult run_sweep(SweepJob job);

}  // namespace drop7
