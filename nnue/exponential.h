#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace drop7 {

// e^x to six digits, with x held within ±64. The library's exp picks its code by processor, and
// its last bit can differ.
constexpr double exponential(double x) {
  constexpr double kLog2 = 0.6931471805599453;
  x = std::clamp(x, -64.0, 64.0);
  const std::int64_t doublings = static_cast<std::int64_t>(x * (1 / kLog2) + 128.5) - 128;
  const double r = x - static_cast<double>(doublings) * kLog2;
  const double square = r * r;
  const double series =
      (1 + r) + square * ((1.0 / 2 + r * (1.0 / 6)) +
                          square * (1.0 / 24 + r * (1.0 / 120) + square * (1.0 / 720)));
  return series * std::bit_cast<double>((doublings + 1023) << 52);
}

}  // namespace drop7
