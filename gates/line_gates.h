#pragma once

#include <functional>

#include "gates/gate.h"
#include "train/value/line_kernels.h"

namespace drop7 {

using BackpropagateLines = std::function<decltype(backpropagate_lines)>;

// The slopes in the lines and in the mixing weights, against finite differences.
Gate line_gradient_gate(const BackpropagateLines& run);

}  // namespace drop7
