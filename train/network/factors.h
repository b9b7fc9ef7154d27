// Feature factorisation. A *factor* is what some features of one kind have in common: two of their
// digits, or one digit if they have only two. In training a factor has a row, which is added to the
// row of each feature that has it. So a rare feature gains from what the others like it have
// learned, at no cost in play.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "nnue/features.h"

namespace drop7 {

class Factors {
 public:
  // No feature has any.
  Factors() = default;
  explicit Factors(std::span<const AnyFeatureKind> kinds);

  int count() const { return static_cast<int>(holders_.size()); }
  // Both are in rising order.
  std::span<const std::uint16_t> of(int feature) const {
    return std::span(of_[feature].factors).first(of_[feature].count);
  }
  std::span<const Feature> holders(int factor) const { return holders_[factor]; }

 private:
  void add_by_digits(const AnyFeatureKind& kind, std::span<const int> places);

  struct OfFeature {
    std::uint16_t count = 0;
    std::array<std::uint16_t, kMostDigits*(kMostDigits - 1) / 2> factors{};
  };

  std::vector<OfFeature> of_;
  std::vector<std::vector<Feature>> holders_;
};

}  // namespace drop7
