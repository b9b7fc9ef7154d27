#include <algorithm>

#include "checks/leaf_checks.h"
#include "checks/network_checks.h"
#include "checks/plain/network.h"
#include "checks/policy_checks.h"
#include "drop7/random.h"
#include "search/value/leaf.h"
#include "train/value/learner.h"

namespace drop7 {

Check network_mirror_check(const std::shared_ptr<const ValueNetwork>& network,
                           const ValueChecks::Trace& run, std::size_t count) {
  return position_check("value: the network's mirror symmetry", count, [=](const Position& at) {
    require_that(traced(run, *network, at).outputs == traced(run, *network, mirrored(at)).outputs,
                 "the mirror image has another value");
  });
}

Check input_check(const std::string& input, const ValueChecks::Trace& run, std::size_t count) {
  const auto network = std::make_shared<const ValueNetwork>(kSmallShape, std::vector{input});
  const auto verify = [=](const Position& position) {
    const ValueActivations pass = traced(run, *network, position);
    std::vector<InputFeature> found;
    for (int slot = 0; slot < kInputSlots; ++slot) {
      const int feature = pass.slots[kBasicSlots + slot];
      if (feature == 0) continue;
      const bool has_column = slot < kCellSlots;
      require_that(feature < network->features(), "a feature is out of range");
      found.push_back({feature - kBasicFeatureCount, has_column ? slot / 8 : kNowhere,
                       has_column && slot % 8 < kRows ? slot % 8 : kNowhere});
    }
    std::sort(found.begin(), found.end());
    require_that(found == plain_input(input, position), "the features differ");
    for (InputFeature& each : found) {
      if (each.column != kNowhere) each.column = kColumns - 1 - each.column;
    }
    std::sort(found.begin(), found.end());
    require_that(found == plain_input(input, mirrored(position)),
                 "the mirror image has other features");
  };
  return on_every_target(
      position_check("value: the input " + input + " against a plain reference", count, verify));
}

Check network_training_check(const TrainBriefly& train) {
  return {"value: the same training on any threads and vector target", [=] {
            const std::string expected = train(1);
            require_that(train(3) == expected, "three threads train other weights");
            const auto verify = [&] {
              require_that(train(2) == expected, "it trains other weights");
            };
            return "1 and 3 threads; " + for_each_vector_target(verify);
          }};
}

std::string train_briefly(int threads) {
  const auto learner = std::make_unique<ValueLearner>(ValueSettings{.width = kSmallShape.width,
                                                                    .pairs = kSmallShape.pairs,
                                                                    .seeds = {0x01000000, 4096},
                                                                    .move_cap = 6,
                                                                    .batch = 256,
                                                                    .pool = 128});
  learner->train(
      {2560, UINT64_MAX, threads, [] { return false; }, [](std::uint64_t) { return 0.0; }});
  const std::vector<Position> positions = sample_positions(200);
  std::vector<double> values(positions.size() + 1, learner->totals().error);
  learner->leaf()->evaluate(positions, values);
  return std::string(text_of(std::as_bytes(std::span(values))));
}

ValueNetwork extreme_network(const NetworkShape& shape, bool mixed,
                             const std::vector<std::string>& inputs) {
  ValueNetwork network(shape, inputs);
  Mulberry32 random(1);
  const auto push = [&](auto&& weights, int most) {
    for (auto& weight : weights) weight = mixed && random.next() % 2 == 0 ? -most : most;
  };
  push(network.rows.span().subspan(shape.width), kMostRowWeight);
  push(network.sum_weights, shape.most_hidden_weight());
  push(network.difference_weights, shape.most_hidden_weight());
  push(network.hidden_bias, mixed ? kMostActivation : kMostBias);
  push(network.output_weights, kMostOutputWeight);
  push(network.output_bias, kMostBias);
  push(network.mix_weights, kMostMixWeight);
  network.revise();
  return network;
}

Checks value_checks() {
  Checks checks = {ValueChecks::features(trace_value, 2000),
                   ValueChecks::gradient(initial_value_network, trace_value, backpropagate_value),
                   line_gradient_check(backpropagate_lines), network_training_check(train_briefly)};
  for (const std::string& input : input_names())
    checks.push_back(input_check(input, trace_value, 500));
  const auto extreme =
      std::make_shared<ValueNetwork>(extreme_network({.width = 192, .predicts_error = true}, true));
  checks.push_back(leaf_vector_check(
      {std::make_shared<ValueLeaf>(extreme), {"value with weights at their limits"}}, 200));
  append(checks, policy_checks(make_policy({"value-direct"}), 400));
  for (const char* name : {"best", "value-selective"}) {
    const PolicySpec quick{.policy = name, .effort = "quick"};
    append(checks, policy_checks(make_policy(quick), 30));
    checks.push_back(thread_check(make_policy(quick), make_policy(quick), 30));
  }
  return checks;
}

Checks value_model_checks(const PolicySpec& spec, Thoroughness thoroughness) {
  const auto file = load_network(spec.weights);
  const std::shared_ptr<const ValueNetwork> network(file, &file->network);
  const std::size_t count = thoroughness == Thoroughness::kFull ? 2000 : 50;
  return {ValueChecks::rounding(network, trace_value, count),
          network_mirror_check(network, trace_value, count)};
}

}  // namespace drop7
