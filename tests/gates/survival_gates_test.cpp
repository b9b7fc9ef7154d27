#include "gates/survival_gates.h"

#include <doctest/doctest.h>

namespace drop7 {

TEST_CASE("each survival gate fails on a planted fault") {
  double drift = 0;
  const auto drifting = [&](const Position&) { return std::vector{drift += 1e-12}; };
  CHECK_FALSE(run_gate(survival_reference_gate(drifting, 5)).passed);

  const auto fair = make_policy({"fair-d1s5"});
  const auto blended = [](double blend) {
    return make_policy({.policy = "value-d1s5", .blend = blend});
  };
  CHECK(run_gate(survival_blend_gate(blended(0), fair, 20)).passed);
  CHECK_FALSE(run_gate(survival_blend_gate(blended(1e-9), fair, 20)).passed);

  const Trace ignores_the_disc = [](const Network& network, Position position, Activations& out) {
    position.next_disc = 1;
    trace(network, position, out);
  };
  CHECK_FALSE(run_gate(network_features_gate(NetworkKind::kSurvival, ignores_the_disc, 20)).passed);
}

}  // namespace drop7
