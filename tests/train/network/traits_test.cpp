#include "train/network/traits.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

#include "train/network/trait_gradient.h"
#include "train/value/gradient.h"

namespace drop7::traits_test {

TEST_CASE("two features have a trait in common for each two digits that they agree in") {
  constexpr FeatureKind<4> kFour{1, {2, 3, 4, 5}};
  constexpr FeatureKind<2> kTwo{kFour.end(), {3, 4}};
  constexpr FeatureKind<1> kOne{kTwo.end(), {5}};
  const Traits traits(std::to_array<AnyFeatureKind>({kFour, kTwo, kOne}));
  const auto in_common = [&](int a, int b) {
    return std::ranges::count_if(
        traits.of(a), [&](int trait) { return std::ranges::count(traits.holders(trait), b) == 1; });
  };
  CHECK(in_common(kFour(1, 2, 3, 4), kFour(1, 2, 3, 4)) == 6);
  CHECK(in_common(kFour(1, 2, 3, 4), kFour(1, 0, 3, 4)) == 3);
  CHECK(in_common(kFour(1, 2, 3, 4), kFour(0, 2, 3, 0)) == 1);
  CHECK(in_common(kFour(1, 2, 3, 4), kFour(1, 1, 1, 1)) == 0);
  CHECK(in_common(kTwo(2, 3), kTwo(2, 0)) == 1);
  CHECK(in_common(kTwo(0, 0), kFour(0, 0, 0, 0)) == 0);
  CHECK(traits.of(0).empty());
  CHECK(traits.of(kOne(4)).empty());
}

TEST_CASE("the kinds of a network with inputs cover its rows, each once") {
  const ValueNetwork network({64, 16}, input_names());
  int next = 1;
  for (const AnyFeatureKind& kind : network.feature_kinds()) {
    CHECK(kind.first == next);
    next = kind.end();
  }
  CHECK(next == network.features());
}

TEST_CASE("a trait learns from its features, and moves those that have been seen") {
  using feature::kPair;
  WeightsOf<ValueNetwork> weights(ValueNetwork({64, 16}),
                                  Traits(ValueNetwork({64, 16}).feature_kinds()));
  const int trait = weights.traits().of(kPair(1, 2, 3)).front();  // the first two digits

  TraitGradient gradient(weights);
  for (int part = 0; part < kRowParts; ++part) gradient.forget(part);
  std::vector<float> sum(64);
  CHECK_FALSE(gradient.sum(weights.traits().holders(trait), sum.data()));
  std::fill_n(gradient.room_for(kPair(1, 2, 3)), 64, 1.0F);
  std::fill_n(gradient.room_for(kPair(1, 2, 5)), 64, 2.0F);
  std::fill_n(gradient.room_for(kPair(2, 2, 3)), 64, 4.0F);
  REQUIRE(gradient.sum(weights.traits().holders(trait), sum.data()));
  CHECK(sum == std::vector(64, 3.0F));

  // Adam's first step is as long as its rate.
  const Rates rates{.rows = 8.0F / kActivationScale, .traits = 100.0F / kActivationScale};
  for (const int row : {kPair(1, 2, 3), kPair(2, 2, 3)}) weights.update_row(row, sum.data(), rates);
  weights.update_row(weights.features() + trait, sum.data(), rates);
  weights.add_in_traits(2);
  CHECK(weights.network().row(kPair(1, 2, 3)).back() == -108);
  CHECK(weights.network().row(kPair(2, 2, 3)).back() == -8);
  CHECK(weights.network().row(kPair(1, 2, 4)).back() == 0);
}

}  // namespace drop7::traits_test
