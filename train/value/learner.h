#pragma once

// Self-play TD(λ) for the value network. Each step has two phases, both spread over every thread:
// the lanes play and gather a gradient, then the parts apply it. With a budget in moves, any number
// of threads on any processor trains the same network.

#include <filesystem>
#include <memory>

#include "train/learner.h"
#include "train/value/settings.h"

namespace drop7 {

// Starts from the network in `init_from`, whose shape it takes, or afresh if that is empty.
// Throws UserError for bad settings or a bad file.
std::unique_ptr<Learner> make_value_learner(ValueSettings settings,
                                            const std::filesystem::path& init_from = {});

}  // namespace drop7
