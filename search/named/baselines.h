#pragma once

#include <vector>

#include "search/family.h"

namespace drop7 {

// The published project's floors: random, centre, lowest and greedy.
std::vector<NamedPolicy> baseline_policies();

}  // namespace drop7
