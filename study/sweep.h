// A sweep: a short form of a study, whose models are a grid of settings with replicates, and are
// each screened against one reference.
#pragma once

#include <string>
#include <vector>

#include "base/files/path.h"
#include "play/job.h"
#include "search/spec.h"
#include "study/models/model.h"

namespace drop7 {

struct Sweep {
  Maker trainer = Maker::kTables;
  std::size_t replicates = 3;
  std::vector<Variant> recipes;
  std::string policy;  // that plays each model
  PolicySpec reference;
  std::string reference_text;  // as it was typed
  std::uint64_t games = 0;
  int move_cap = kDefaultMoveCap;
  bool luck = true;

  // Of its folder and its arm, like 2-1.
  static std::string run_name(std::size_t recipe, std::size_t replicate);
  // For a file that lies beside the runs' folders.
  std::string experiment_text() const;
};

// The reference's path is made whole, and the settings' are as typed. Throws UserError, naming the
// line.
Sweep parse_sweep(std::string_view text, const fs::path& file);

struct SweepResult {
  Node node;  // sweep.json
  std::string text;
};

// Running a sweep: its trainings one after another, and then their screen.
struct SweepJob : JobBase {
  fs::path file;
  fs::path out;
  fs::path ledger;
  std::vector<std::string> allowed_commands{};  // see ScreenJob
  std::string command;                          // as it was typed, for the runs' logs

  void declare(Fields& fields);
};

// Starts or resumes it, and returns what it leaves in sweep.json. Throws UserError, CheckFailure,
// or Interrupted once its work is saved.
SweepResult run_sweep(SweepJob job);

}  // namespace drop7
