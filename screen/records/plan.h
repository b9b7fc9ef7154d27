// preregistration.json: all that decides a screen's games and verdicts. It holds no path and no
// time, so the same experiment has the same hash on every machine.
#pragma once

#include "screen/records/design.h"
#include "screen/records/study_record.h"
#include "search/record.h"

namespace drop7 {

struct ArmPlan {
  std::string name;
  PolicyInfo policy{};
  std::string effort{};
  std::optional<double> beta{};           // if and only if the plan has a judge
  BetaRule beta_rule = BetaRule::kFixed;  // a fit uses `beta` where it has too few games
  std::optional<std::uint64_t> games{};   // if it plays only so many of the block's first seeds
  std::string label = policy.name;        // which sets its policy apart from the others

  // Gives the games of one stage their betas, and adds them to `arm`.
  void add_stage(std::vector<GameRecord> stage, ArmGames& arm) const;
};

struct Plan {
  Design design;
  SeedRange seeds;
  std::optional<PolicyInfo> judge;
  std::vector<ArmPlan> arms;
  std::optional<StudyRecord> study{};
  // Of a plan that has been stored: the file, and whether a release before 1.2 wrote it.
  std::string text{};
  bool is_early = false;

  // The whole block, or its two halves if the screen is sequential.
  std::vector<SeedRange> stages() const;
  std::uint64_t games_of(std::size_t arm) const { return arms.at(arm).games.value_or(seeds.count); }
  bool plays(std::size_t arm, std::uint32_t seed) const {
    return seed - seeds.start < games_of(arm);
  }
};

// In today's form, so two runs are one if these are the same (see base/text/identity.h).
Node plan_node(const Plan& plan);
// Throws UserError.
Plan parse_plan(const std::string& json);

}  // namespace drop7
