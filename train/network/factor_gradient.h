// A factor's gradient is the sum of those of the features that have it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "train/network/weights.h"

namespace drop7 {

// Calls for different parts of the rows may run at once, but no sum() beside another kind of call.
class FactorGradient {
 public:
  explicit FactorGradient(const NetworkWeights& weights);

  // Drops the gradients of that part's features.
  void forget(int part);
  // Where to write a feature's gradient, once after each forget().
  float* room_for(int feature);

  // False if none of the features has a gradient.
  bool sum(std::span<const Feature> holders, float* gradient) const;

 private:
  static constexpr std::uint32_t kNowhere = UINT32_MAX;

  // A part's gradients lie side by side, so that each step uses the same memory.
  struct alignas(64) Part {
    std::uint32_t used = 0;
    std::array<std::uint32_t, kRowsInPart> places;
  };

  int width_;
  std::uint32_t rows_in_part_;
  std::vector<Part> parts_;
  LargeArray<float> gradients_;
};

}  // namespace drop7
