#pragma once

#include "nnue/published/tensor_file.h"
#include "nnue/survival/network.h"

namespace drop7 {

// The same function, but for our rounding, as a D7LEAF of twice the widths.
TensorFile to_published(const SurvivalNetwork& network);

}  // namespace drop7
