// The value learner on several ranks. Rank 0 has the run loop, and tells the others of each step.
// A checkpoint is that of one process, so any number of ranks can resume it. A given number of
// ranks always trains the same network; another number trains another, as good.
#pragma once

#include "base/runtime/ranks.h"
#include "train/value/learner.h"

namespace drop7 {

// For rank 0. The others must be in follow_value_training(), and stay there until dismissed.
std::unique_ptr<Learner> lead_value_training(Ranks& ranks, const ValueSettings& settings,
                                             const fs::path& init_from);
void dismiss_followers(Ranks& ranks);

// The weights and the lanes come from rank 0. Its settings must be these, but for the shape.
void follow_value_training(Ranks& ranks, ValueSettings settings, int threads);

}  // namespace drop7
