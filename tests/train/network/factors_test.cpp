#include "train/network/factors.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

#include "train/network/factor_gradient.h"
#include "train/value/gradient.h"

namespace drop7::factors_test {

TEST_CASE("two features have a factor in common for each two digits that they agree in") {
  constexpr FeatureKind<4> kFour{1, {2, 3, 4, 5}};
  constexpr FeatureKind<2> kTwo{kFour.end(), {3, 4}};
  constexpr FeatureKind<1> kOne{kTwo.end(), {5}};
  const Factors factors(std::to_array<AnyFeatureKind>({kFour, kTwo, kOne}));
  const auto in_common = [&](int a, int b) {
    return std::ranges::count_if(factors.of(a), [&](int factor) {
      return std::ranges::count(factors.holders(factor), b) == 1;
    });
  };
  CHECK(in_common(kFour(1, 2, 3, 4), kFour(1, 2, 3, 4)) == 6);
  CHECK(in_common(kFour(1, 2, 3, 4), kFour(1, 0, 3, 4)) == 3);
  CHECK(in_common(kFour(1, 2, 3, 4), kFour(0, 2, 3, 0)) == 1);
  CHECK(in_common(kFour(1, 2, 3, 4), kFour(1, 1, 1, 1)) == 0);
  CHECK(in_common(kTwo(2, 3), kTwo(2, 0)) == 1);
  CHECK(in_common(kTwo(0, 0), kFour(0, 0, 0, 0)) == 0);
  CHECK(factors.of(0).empty());
  CHECK(factors.of(kOne(4)).empty());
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

TEST_CASE("a factor learns from its features, and moves those that have been seen") {
  using feature::kPair;
  WeightsOf<ValueNetwork> weights(ValueNetwork({64, 16}),
                                  Factors(ValueNetwork({64, 16}).feature_kinds()));
  const int factor = weights.factors().of(kPair(1, 2, 3)).front();  // the first two digits

  FactorGradient gradient(weights);
  for (int part = 0; part < kRowParts; ++part) gradient.forget(part);
  std::vector<float> sum(64);
  CHECK_FALSE(gradient.sum(weights.factors().holders(factor), sum.data()));
  std::fill_n(gradient.room_for(kPair(1, 2, 3)), 64, 1.0F);
  std::fill_n(gradient.room_for(kPair(1, 2, 5)), 64, 2.0F);
  std::fill_n(gradient.room_for(kPair(2, 2, 3)), 64, 4.0F);
  REQUIRE(gradient.sum(weights.factors().holders(factor), sum.data()));
  CHECK(sum == std::vector(64, 3.0F));

  // Adam's first step is as long as its rate.
  const Rates rates{.rows = 8.0F / kActivationScale, .factors = 100.0F / kActivationScale};
  for (const int row : {kPair(1, 2, 3), kPair(2, 2, 3)}) weights.update_row(row, sum.data(), rates);
  weights.update_row(weights.features() + factor, sum.data(), rates);
  weights.add_in_factors(2);
  CHECK(weights.network().row(kPair(1, 2, 3)).back() == -108);
  CHECK(weights.network().row(kPair(2, 2, 3)).back() == -8);
  CHECK(weights.network().row(kPair(1, 2, 4)).back() == 0);
}

}  // namespace drop7::factors_test
