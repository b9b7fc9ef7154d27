// What the value network learns from, and its loss.
#pragma once

#include <optional>

#include "base/files/stream.h"
#include "nnue/value/network.h"

namespace drop7 {

// Targets are in the network's units.
struct ValueSample {
  Position position;
  float target;  // with the position's disc; or, if there is `luck`, over all seven
  std::optional<std::array<float, kDiscs>> luck{};  // what each disc adds to that
};

// The value of a board once its disc is known.
float value_with_disc(const Outputs& outputs, int disc);

// The loss's slope in each output but the error, and in that. `lambda` is that of the target.
Outputs loss_slopes(const ValueSample& sample, const Outputs& outputs);
float error_slope(const ValueSample& sample, const Outputs& outputs, double lambda);

void write_sample(ByteSink& out, const ValueSample& sample);
ValueSample read_sample(ByteSource& in);

}  // namespace drop7
