#pragma once

// The error that the tree search takes a leaf to have, if the leaf predicts none.

#include <memory>

#include "search/leaf.h"

namespace drop7 {

// The mean size of a board's gain, in points, over fixed boards of strong play. Those
// belong to no seed, and the figure is the same on every call and processor.
double measured_error(const Leaf& leaf);

// The same values, each with that error.
std::shared_ptr<const Leaf> with_flat_error(std::shared_ptr<const Leaf> leaf, double error);

}  // namespace drop7
