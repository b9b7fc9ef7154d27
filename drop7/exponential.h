#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace drop7 {

constexpr int kMostExponent = 64;

// e^x to six digits, for x within ±kMostExponent. The library's exp picks its code by processor,
// and its last bit can differ. It has no branch, so a loop of these becomes vector code.
constexpr double bounded_exponential(double x) {
  constexpr double kLog2 = 0.6931471805599453;
  const std::int32_t doublings = static_cast<std::int32_t>(x * (1 / kLog2) + 128.5) - 128;
  const double r = x - static_cast<double>(doublings) * kLog2;
  const double square = r * r;
  const double series =
      (1 + r) + square * ((1.0 / 2 + r * (1.0 / 6)) +
                          square * (1.0 / 24 + r * (1.0 / 120) + square * (1.0 / 720)));
  return series * std::bit_cast<double>(std::int64_t{doublings + 1023} << 52);
}

// The same, with x held within those bounds.
constexpr double exponential(double x) {
  return bounded_exponential(std::clamp<double>(x, -kMostExponent, kMostExponent));
}

}  // namespace drop7
