#pragma once

// preregistration.json: all that decides a screen's games and verdicts. It holds no path and no
// time, so the same experiment has the same hash on every machine.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "screen/records/design.h"
#include "search/record.h"

namespace drop7 {

struct ArmPlan {
  std::string name;
  PolicyInfo policy;
  std::string effort{};
  std::optional<double> beta{};           // if and only if the plan has a judge
  BetaRule beta_rule = BetaRule::kFixed;  // a fit uses `beta` where it has too few games
  std::optional<std::uint64_t> games{};   // if it plays only so many of the block's first seeds

  // Gives the games of one stage their betas, and adds them to `arm`.
  void add_stage(std::vector<GameRecord> stage, ArmGames& arm) const;
};

struct Plan {
  Design design;
  SeedRange seeds;
  std::optional<PolicyInfo> judge;
  std::vector<ArmPlan> arms;

  // The whole block, or its two halves if the screen is sequential.
  std::vector<SeedRange> stages() const;
  bool plays(std::size_t arm, std::uint32_t seed) const {
    return seed - seeds.start < arms[arm].games.value_or(seeds.count);
  }
  // Throws UserError if there is none of that name.
  std::size_t arm_index(std::string_view name) const;

  // Of the arm's policy.
  std::string label(std::size_t arm) const;
};

std::string plan_json(const Plan& plan);
// What two runs must share to be one (see base/text/identity.h).
Node plan_identity(const Plan& plan);
// Throws UserError.
Plan parse_plan(std::string_view json);

}  // namespace drop7
