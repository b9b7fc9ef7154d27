// What is known of a block's readers without a ledger.
#pragma once

#include <string>
#include <vector>

#include "screen/experiment.h"
#include "screen/records/plan.h"

namespace drop7 {

// A line for each reason that the plan's block is not fresh. `reserved` says that a ledger set it
// aside for a screen, which rules out a model that does not record its seeds.
std::vector<std::string> readers_outside_ledger(const Plan& plan, const Experiment& experiment,
                                                bool reserved);

}  // namespace drop7
