// What a policy or a rollout says of a position, for scripts and pages.
#pragma once

#include "analysis/rollout.h"

namespace drop7 {

Node decision_node(const std::string& policy, const Position& position, const Decision& decision);
Node rollout_node(const Rollout& rollout, const RolloutSettings& settings);

}  // namespace drop7
