#pragma once

#include "study/study.h"

namespace drop7 {

// The file, with a contrast or a target for each arm where it names an [[arm]] that has lists. An
// arm whose setting is in the other side's list meets only the arm with that value, so lists of
// depths give a contrast at each depth. Throws UserError, naming the line.
Node for_single_arms(Node root, const std::vector<Study::Arm>& arms);

}  // namespace drop7
