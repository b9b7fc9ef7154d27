// What a screen's games say. All of it follows from the plan, the opening and the games.
#pragma once

#include "screen/records/plan.h"
#include "screen/records/stages.h"

namespace drop7 {

struct Run {
  Plan plan;
  Opening opening;
  std::vector<ArmGames> arms{};  // in the plan's order; none until it is finished

  // False if nothing but its name and hash says that one player made all of the arm's games.
  bool is_identified(std::size_t arm) const {
    return opening.fingerprints.arms.empty() ? plan.arms[arm].policy.repeatable
                                             : !opening.fingerprints.of_arm(arm).empty();
  }
};

struct ContrastResult {
  NamedContrast raw;
  std::optional<NamedContrast> adjusted;
  std::string obstacle;  // why the candidate is not adopted; empty if it is

  // A contrast on anything but score has only raw figures.
  const NamedContrast& of(Scores scores) const {
    return scores == Scores::kAdjusted && adjusted ? *adjusted : raw;
  }
};

struct TargetResult {
  Target target;
  Contrast scores;       // of the arm's raw scores themselves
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

// Why no games could adopt the candidate, or nothing.
std::string bar_to_adopting(const Plan& plan, const ContrastPlan& contrast);
// Why these games do not adopt the candidate, or nothing. With `stages`, they decide in place of
// the gate.
std::string obstacle_to(const NamedContrast& deciding, bool fresh,
                        const std::vector<StageResult>& stages = {});
// "adopted", or why not.
std::string decision_text(const std::string& obstacle);

Table replicate_table(const Run& run, const Result& result);
Table stage_table(const Run& run, const Result& result);
Table target_table(const Result& result);

// result.json.
constexpr const char* kResultFormat = "drop7-result";
constexpr int kResultVersion = 3;
Node result_node(const Run& run, const Result& result);

}  // namespace drop7
