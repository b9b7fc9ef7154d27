// Fits a value network to stored labels. With a budget in moves, of which each label is one, any
// number of threads on any processor trains the same network.
#pragma once

#include <memory>

#include "train/labels/label_set.h"
#include "train/value/settings.h"

namespace drop7 {

// The set must outlive it. The settings' `pool` is the window that is shuffled, and their first
// seed picks the order. It learns no more than `most_labels`, so its last batch may be short.
// Throws UserError.
std::unique_ptr<Learner> make_label_learner(const LabelSet& set, const ValueSettings& settings,
                                            NetworkFile<ValueNetwork> start,
                                            std::uint64_t most_labels);

}  // namespace drop7
