#include "train/network/factors.h"

#include <algorithm>
#include <array>

namespace drop7 {

Factors::Factors(std::span<const AnyFeatureKind> kinds) {
  for (const AnyFeatureKind& kind : kinds) {
    of_.resize(std::max<std::size_t>(of_.size(), kind.end()));
    for (int high = 0; high < kind.digits; ++high) {
      if (kind.digits == 2) add_by_digits(kind, std::array{high});
      for (int low = high + 1; low < kind.digits && kind.digits > 2; ++low)
        add_by_digits(kind, std::array{high, low});
    }
  }
}

void Factors::add_by_digits(const AnyFeatureKind& kind, std::span<const int> places) {
  const int first = count();
  for (int feature = kind.first; feature < kind.end(); ++feature) {
    int offset = 0;
    for (const int place : places) offset = offset * kind.radix[place] + kind.digit(feature, place);
    holders_.resize(std::max(count(), first + offset + 1));
    holders_[first + offset].push_back(static_cast<Feature>(feature));
    of_[feature].factors[of_[feature].count++] = static_cast<std::uint16_t>(first + offset);
  }
}

}  // namespace drop7
