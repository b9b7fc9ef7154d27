// The harness inside another program. Link drop7::core.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/runtime/host.h"
#include "drop7/error.h"
#include "play/record.h"
#include "search/policies.h"
#include "stats/contrast.h"

namespace drop7 {

struct HarnessSettings {
  Host host{};
  int threads = 1;                 // changes no result
  std::filesystem::path ledger{};  // empty for the user's own
  bool allow_protected_seeds = false;
};

struct ContrastOutcome {
  std::string name;
  Contrast contrast;  // of the deciding scores
  CandidateGate gate;
  std::string obstacle;  // why the candidate is not adopted; empty if it is
};

struct ScreenOutcome {
  bool fresh = false;
  std::vector<ContrastOutcome> contrasts;
  std::string text;  // what `drop7 screen` prints
};

// Each call throws UserError for bad input, or Interrupted at the host's stop. Calls may run at
// once, on different threads.
class Harness {
 public:
  explicit Harness(HarnessSettings settings = {}) : settings_(std::move(settings)) {}

  // The games in seed order, with their moves. The seeds go in the ledger as read. A `judge` fills
  // in each game's luck.
  std::vector<GameRecord> play(const Policy& policy, const SeedRange& seeds,
                               int move_cap = kDefaultMoveCap, const Leaf* judge = nullptr) const;

  // Of two arms in a games.json. For scores of your own, see contrast_of.
  Contrast compare(const std::filesystem::path& games, const std::string& candidate,
                   const std::string& reference, bool adjusted = false) const;

  // Runs or resumes the experiment in `folder`. An arm that fails a check is a UserError.
  ScreenOutcome screen(const std::filesystem::path& experiment,
                       const std::filesystem::path& folder) const;

 private:
  HarnessSettings settings_;
};

}  // namespace drop7
