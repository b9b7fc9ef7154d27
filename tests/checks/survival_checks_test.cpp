#include <doctest/doctest.h>

#include "checks/network_checks.h"
#include "drop7/random.h"
#include "search/survival/leaf.h"

namespace drop7::survival_checks_test {

TEST_CASE("each survival check fails on a planted fault") {
  const auto fair = make_policy({"fair-d1s5"});
  const auto blended = [](double blend) {
    return make_policy({.policy = "value-d1s5", .blend = blend});
  };
  CHECK(run_check(survival_blend_check(blended(0), fair, 20)).passed);
  CHECK_FALSE(run_check(survival_blend_check(blended(1e-9), fair, 20)).passed);

  const auto gated = std::make_shared<SurvivalNetwork>(initial_survival_network(kSurvivalShape, 1));
  const auto nudged =
      std::make_shared<SurvivalNetwork>(initial_survival_network(kSurvivalShape, 1));
  ++nudged->output_bias[kLifetimeOutput];
  CHECK(run_check(survival_leaf_check(gated, make_survival_leaf(gated), 50)).passed);
  CHECK_FALSE(run_check(survival_leaf_check(gated, make_survival_leaf(nudged), 50)).passed);

  const SurvivalChecks::Trace ignores_the_disc = [](const SurvivalNetwork& network,
                                                    Position position, Activations& out) {
    position.next_disc = 1;
    trace_survival(network, position, out);
  };
  CHECK_FALSE(run_check(SurvivalChecks::features(ignores_the_disc, 20)).passed);
}

TEST_CASE("the survival leaf is the traced network at any shape, with sums that wrap") {
  const auto network = std::make_shared<SurvivalNetwork>(initial_survival_network({192, 48}, 2));
  Mulberry32 random(3);
  for (int feature = 1; feature < network->features(); ++feature) {
    for (std::int16_t& weight : network->row(feature)) {
      weight = random.next() % 2 == 0 ? kMostRowWeight : -kMostRowWeight;
    }
  }
  network->revise();
  CHECK(run_check(survival_leaf_check(network, make_survival_leaf(network), 99)).passed);
}

}  // namespace drop7::survival_checks_test
