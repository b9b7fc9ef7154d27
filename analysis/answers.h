// What a policy or a rollout says of a position, for people, scripts and pages.
#pragma once

#include "analysis/rollout.h"

namespace drop7 {

Node decision_node(const std::string& policy, const Position& position, const Decision& decision);
Node rollout_node(const Rollout& rollout);
std::string rollout_text(const Rollout& rollout);

}  // namespace drop7
