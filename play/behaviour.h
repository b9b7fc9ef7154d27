// A player's answers on fixed positions. Stored runs are checked against them, so neither the
// positions nor the words may ever change.
#pragma once

#include "play/conduct.h"
#include "search/leaf.h"
#include "search/policy.h"
#include "search/spec.h"

namespace drop7 {

// Each throws Interrupted at the host's stop. A slow player is asked about fewer positions.
Behaviour behaviour_of(const Policy& policy);
Behaviour behaviour_of(const LoadedLeaf& judge);

// False only if the policy is shown to give other answers now.
bool still_behaves(const Policy& policy, const Behaviour& recorded);

}  // namespace drop7
