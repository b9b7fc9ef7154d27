#pragma once

// What a screen's games say. All of it follows from the plan, the opening and the games.

#include <optional>
#include <string>
#include <vector>

#include "screen/records/opening.h"
#include "screen/records/plan.h"
#include "stats/sequential.h"
#include "stats/summary.h"

namespace drop7 {

struct Run {
  Plan plan;
  Opening opening;
  std::vector<ArmGames> arms;  // in the plan's order

  // False if nothing but its name and hash says that one player made all of the arm's games.
  bool is_identified(std::size_t arm) const {
    return opening.version == 1 ? plan.arms[arm].policy.repeatable
                                : !opening.conduct.of_arm(arm).empty();
  }
};

struct ContrastResult {
  NamedContrast raw;
  std::optional<NamedContrast> adjusted;
  std::string obstacle;  // why the candidate is not adopted; empty if it is

  const NamedContrast& of(Scores scores) const {
    return scores == Scores::kRaw ? raw : adjusted.value();
  }
};

struct StageResult {
  SeedRange counted;
  SequentialTest test;
};

struct TargetResult {
  Target target;
  Contrast scores;       // of the arm's scores themselves
  std::string obstacle;  // why the target is not met; empty if it is
};

struct Result {
  std::vector<ContrastResult> contrasts;
  std::vector<StageResult> stages;  // those played, if the screen is sequential
  std::vector<TargetResult> targets{};

  // An estimate that is taken where a test stopped leans toward the bound that stopped it.
  bool biased() const;
};

// Throws UserError unless the run holds exactly the games that its plan calls for.
Result analyse(const Run& run, int threads = 1);

// The last step of that, for a run whose opening has changed since.
void find_obstacles(const Run& run, Result& result);

// result.json, in the version of the run's opening.
constexpr const char* kResultFormat = "drop7-result";

Node result_node(const Run& run, const Result& result);

std::string to_text(const TargetResult& result);
std::string result_text(const Run& run, const Result& result);

}  // namespace drop7
