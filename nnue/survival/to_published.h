#pragma once

#include "nnue/published/tensor_file.h"
#include "nnue/survival/network.h"

namespace drop7 {

// As a D7LEAF, whose units are not clipped at 4. Throws UserError for another shape than the usual.
TensorFile to_published(const SurvivalNetwork& network);

}  // namespace drop7
