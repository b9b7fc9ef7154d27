#pragma once

#include <vector>

#include "drop7/position.h"
#include "nnue/published/tensor_file.h"

namespace drop7 {

// A D7NET's fifteen outputs, straight from its definition, in doubles.
std::vector<double> plain_convolutional_outputs(const TensorFile& file, const Position& position);

}  // namespace drop7
