#pragma once

// preregistration.json: all that decides a screen's games and verdicts. It holds no path and no
// time, so the same experiment has the same hash on every machine.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/policy.h"
#include "records/design.h"

namespace drop7 {

struct ArmPlan {
  std::string name;
  PolicyInfo policy;
  std::string effort{};
  std::optional<double> beta{};  // if and only if the plan has a judge
};

struct Plan {
  Design design;
  SeedRange seeds;
  std::optional<PolicyInfo> judge;
  std::vector<ArmPlan> arms;

  // The whole block, or its two halves if the screen is sequential.
  std::vector<SeedRange> stages() const;
  // Throws UserError if there is none of that name.
  std::size_t arm_index(std::string_view name) const;
};

Node policy_node(const PolicyInfo& policy);
Node arm_node(const ArmPlan& arm);

std::string plan_json(const Plan& plan);
// Throws UserError.
Plan parse_plan(std::string_view json);

}  // namespace drop7
