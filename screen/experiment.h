#pragma once

// An experiment file, as it was typed: no model is loaded and no block is leased yet.

#include "screen/records/design.h"
#include "screen/records/study_record.h"
#include "search/policies.h"

namespace drop7 {

constexpr int kExperimentVersion = 1;

struct ArmSpec {
  std::string name;
  PolicySpec policy;
  std::optional<double> beta{};
  int line = 0;
  std::optional<std::vector<SeedRange>> seeds_read{};  // beyond what its model records
  std::optional<std::uint64_t> games{};
};

struct Experiment {
  fs::path file;
  Design design;
  std::optional<SeedRange> seeds{};  // or else a fresh block
  std::uint64_t games = 0;           // for each arm
  std::optional<PolicySpec> judge{};
  std::vector<ArmSpec> arms{};
  std::string text{};                 // as it was saved
  std::vector<SeedRange> tuned_on{};  // by the comments that `drop7 tune` printed
  std::string idle_key{};             // the complaint, if a key can have no effect
  std::optional<StudyRecord> study{};
};

// The keys of its top, and of an [[arm]].
std::vector<std::string> experiment_keys();
std::vector<std::string> arm_keys();

// From a document whose every arm is one player: see study/study.h. Its paths are taken from the
// file's folder. Throws UserError, naming the line.
Experiment read_experiment(const Node& root, const fs::path& file);

// Whether the file is the copy that a run keeps in its folder, which may have come from anyone.
bool is_runs_copy(const fs::path& experiment);

}  // namespace drop7
