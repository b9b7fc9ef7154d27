#include <fmt/format.h>

#include <algorithm>

#include "checks/network_checks.h"
#include "checks/plain/network.h"
#include "drop7/exponential.h"
#include "nnue/network_file.h"
#include "search/survival/leaf.h"
#include "search/wrapped_leaf.h"

namespace drop7 {
namespace {

// From seeds that are kept for tests.
template <int Step>
Positions fair_positions(std::size_t count) {
  return positions_met("fair-d1s5", 0x01000000, count, Step);
}

Checks network_checks(const std::shared_ptr<const SurvivalNetwork>& network, bool full) {
  // With no weights named, a blend of 0 has no model that it could touch.
  return {SurvivalChecks::rounding(network, trace_survival, full ? 4096 : 100, fair_positions<1>),
          survival_leaf_check(network, make_survival_leaf(network), full ? 4096 : 100),
          survival_blend_check(make_policy({.policy = "survival-d2s5", .blend = 0}),
                               make_policy({"fair-d2s5"}), full ? 100 : 10)};
}

}  // namespace

Check survival_leaf_check(const std::shared_ptr<const SurvivalNetwork>& network,
                          const std::shared_ptr<const Leaf>& leaf, std::size_t count) {
  const auto verify = [=](const Positions& positions) {
    std::vector<DiscValues> values(count);
    leaf->evaluate_discs(positions, std::vector(count, kEveryDisc), values);
    for (std::size_t i = 0; i < count; ++i) {
      Position dealt = positions[i];
      for (dealt.next_disc = 1; dealt.next_disc <= kDiscs; ++dealt.next_disc) {
        const Outputs outputs = traced(trace_survival, *network, dealt).outputs;
        const double moves = exponential(outputs[kLifetimeOutput]) - 1;
        require_at(identical(values[i][dealt.next_disc - 1], kPointsPerMove * moves),
                   "the values differ", dealt);
      }
    }
  };
  return batch_check("survival: the leaf is the traced network", count, verify, fair_positions<1>);
}

Check survival_blend_check(const SharedPolicy& unblended, const SharedPolicy& fair,
                           std::size_t count) {
  return position_check("survival: a blend of 0 is the fair arm", count, [=](const Position& at) {
    require_that(same_answer(unblended->decide(at), fair->decide(at)), "the decisions differ");
  });
}

Check parity_check(const PublishedNetworkFile& read, std::size_t count) {
  return {"survival: the convolutions against the plain ones", [=] {
            constexpr double kTolerance = 2e-3;  // the published one
            double worst = 0;
            for (const Position& position : fair_positions<7>(count)) {
              const Outputs fast = read.network->outputs(position);
              const auto plain = plain_convolutional_outputs(read.file, position);
              for (std::size_t k = 0; k < plain.size(); ++k) {
                const double error = std::abs(fast[k] - plain[k]) /
                                     std::max({std::abs(plain[k]), std::abs(double{fast[k]}), 1.0});
                require_at(error <= kTolerance, "an output differs", position);
                worst = std::max(worst, error);
              }
            }
            return fmt::format("{} positions, worst error {:.1e}", count, worst);
          }};
}

bool is_convolutional(const fs::path& weights) {
  return !weights.empty() && is_published_network(weights) &&
         read_published_network(weights).file.kind == TensorFile::kConvolutional;
}

Checks survival_checks() {
  const std::shared_ptr<const SurvivalNetwork> network =
      std::make_shared<SurvivalNetwork>(initial_survival_network(kSurvivalShape, 1));
  Checks checks = {
      SurvivalChecks::features(trace_survival, 2000),
      SurvivalChecks::gradient(initial_survival_network, trace_survival, backpropagate_survival)};
  append(checks, network_checks(network, true));
  const LoadedLeaf leaf{make_survival_leaf(network), {"survival"}};
  append(checks, model_checks(blend(load_leaf({"fair"}), leaf, 0.5), Thoroughness::kQuick));
  return checks;
}

Checks survival_model_checks(const PolicySpec& spec, Thoroughness thoroughness) {
  const bool full = thoroughness == Thoroughness::kFull;
  if (is_convolutional(spec.weights))
    return {parity_check(read_published_network(spec.weights), full ? 32 : 2)};
  if (is_published_network(spec.weights)) return {};  // it is its own plain definition
  auto file = read_network<SurvivalNetwork>(spec.weights);
  return network_checks(std::make_shared<SurvivalNetwork>(std::move(file.network)), full);
}

}  // namespace drop7
