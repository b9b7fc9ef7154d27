#include "nnue/value/features.h"

#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

namespace drop7 {
namespace {

template <std::size_t Digits, class Mirror>
void mirror_kind(std::vector<Feature>& table, const FeatureKind<Digits>& kind, Mirror mirror) {
  const AnyFeatureKind any = kind;
  for (int feature = kind.first; feature < kind.end(); ++feature) {
    std::array<int, Digits> digits{};
    for (int place = 0; place < any.digits; ++place) digits[place] = any.digit(feature, place);
    mirror(digits);
    table[feature] = std::apply(kind, digits);
  }
}

std::vector<Feature> make_mirror_table() {
  std::vector<Feature> table(kMostFeatures);
  std::iota(table.begin(), table.end(), Feature{0});
  const auto flip_column = [](auto& digits) { digits[0] = kColumns - 1 - digits[0]; };
  const auto swap_sides = [](auto& digits) { std::swap(digits[0], digits[1]); };
  mirror_kind(table, feature::kDisc, flip_column);
  mirror_kind(table, feature::kRun, [&](auto& digits) {
    flip_column(digits);
    std::swap(digits[1], digits[2]);
  });
  mirror_kind(table, feature::kGaps, swap_sides);
  mirror_kind(table, feature::kPair, swap_sides);
  mirror_kind(table, feature::kColumn, flip_column);
  mirror_kind(table, feature::kDrop, flip_column);
  mirror_kind(table, feature::kRisen, flip_column);
  return table;
}

}  // namespace

std::span<const Feature> mirror_features() {
  static const std::vector<Feature> table = make_mirror_table();
  return table;
}

}  // namespace drop7
