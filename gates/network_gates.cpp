#include "gates/network_gates.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "drop7/random.h"
#include "gates/leaf_gates.h"
#include "gates/line_gates.h"
#include "gates/plain/network.h"
#include "gates/policy_gates.h"
#include "gates/samples.h"
#include "nnue/network_file.h"
#include "nnue/value/leaf.h"
#include "train/value/learner.h"

namespace drop7 {
namespace {

constexpr NetworkShape small_shape(NetworkKind kind) { return {kWidthStep, kPairStep, kind}; }

using Inspect = std::function<void(const Position&, const Activations&)>;

std::string gate_name(NetworkKind kind, const char* name) {
  return std::string(kind == NetworkKind::kValue ? "value: " : "survival: ") + name;
}

Gate traced_gate(const char* name, const SharedNetwork& network, const Trace& run,
                 const std::vector<Position>& positions, const Inspect& inspect) {
  return {gate_name(network->shape().kind, name), [=] {
            Activations activations;
            for (const Position& position : positions) {
              run(*network, position, activations);
              inspect(position, activations);
            }
            return fmt::format("{} positions", positions.size());
          }};
}

// A hidden unit is rounded at most twice, and each of an output's products once.
double rounding_bound(const Network& network, int output) {
  const NetworkShape& shape = network.shape();
  const double pair_error = (shape.is_two_sided() ? 4.0 : 1.0) / kActivationScale;
  double bound = 0.5 * shape.output_inputs() / kOutputScale + 1e-5;
  for (int pair = 1; pair <= shape.pairs; ++pair) {
    const int weight = network.output_weights[(output + 1) * shape.output_inputs() - pair];
    bound += pair_error * std::abs(weight) / kOutputWeightScale;
  }
  return bound;
}

// Returns false, having checked nothing, for a position that is no fair test.
bool check_gradient(const NetworkWeights& weights, const Position& position,
                    const Backpropagate& run) {
  const NetworkShape& shape = weights.layout().shape;
  Activations activations;
  trace(*weights.network(), position, activations);
  // Rounding can put a hidden unit on the other side of its corner.
  for (const auto& half : std::span(activations.hidden).first(shape.sides())) {
    if (std::any_of(half.begin(), half.begin() + shape.pairs,
                    [](int h) { return std::abs(h) < 3; })) {
      return false;
    }
  }
  const Outputs slopes = {1,   -0.5, 0.25, 0.75, -1,   0.5,  -0.25, 0.125,
                          0.5, -1,   0.25, 1,    -0.5, 0.75, 1};
  std::vector<float> head(weights.layout().size());
  std::vector<float> pulls(shape.sides() * shape.width);
  run(weights, activations, slopes, head.data(), pulls.data());

  PlainPass pass = plain_pass(*weights.network(), position);
  const auto loss = [&] {
    const auto outputs = plain_outputs(shape, pass);
    return std::inner_product(outputs.begin(), outputs.end(), slopes.begin(), 0.0);
  };
  for (std::size_t i = 0; i < head.size(); ++i) {
    require_at(matches_differences(head[i], pass.head[i], loss), "a head weight's slope is wrong",
               position);
  }
  for (int i = 0; i < std::ssize(pulls); ++i) {
    double& number = pass.accumulators[i / shape.width][i % shape.width];
    require_at(matches_differences(pulls[i], number, loss), "an accumulator's slope is wrong",
               position);
  }
  return true;
}

Gates model_only_gates(const PolicySpec& spec, Thoroughness thoroughness) {
  const auto file = load_network(spec.weights);
  const SharedNetwork network(file, &file->network);
  const std::size_t count = thoroughness == Thoroughness::kFull ? 2000 : 50;
  return {network_rounding_gate(network, trace, sample_positions(count)),
          network_mirror_gate(network, trace, count)};
}

Gates built_in_gates() {
  Gates gates = {network_features_gate(NetworkKind::kValue, trace, 2000),
                 network_gradient_gate(NetworkKind::kValue, backpropagate),
                 line_gradient_gate(backpropagate_lines), network_training_gate(train_briefly)};
  append(gates, model_only_gates({}, Thoroughness::kFull));
  append(gates, model_gates(load_leaf({"value"}), Thoroughness::kFull));
  const auto extreme = std::make_shared<Network>(extreme_network({.width = 192}, true));
  gates.push_back(leaf_vector_gate(
      {std::make_shared<NetworkLeaf>(extreme), {"value with weights at their limits"}}, 200));
  append(gates, policy_gates(make_policy({"value-direct"}), 400));
  const PolicySpec best{.policy = "best", .effort = "quick"};
  append(gates, policy_gates(make_policy(best), 30));
  gates.push_back(thread_gate(make_policy(best), make_policy(best), 30));
  return gates;
}

}  // namespace

Gate network_features_gate(NetworkKind kind, const Trace& run, std::size_t count) {
  const auto inspect = [kind](const Position& position, const Activations& activations) {
    std::vector<Feature> found(activations.slots.begin(), activations.slots.end());
    std::erase(found, 0);
    std::ranges::sort(found);
    require_at(found == plain_features(kind, position), "the features differ", position);
  };
  return traced_gate("features against a plain reference",
                     std::make_shared<Network>(small_shape(kind)), run, sample_positions(count),
                     inspect);
}

Gate network_rounding_gate(const SharedNetwork& network, const Trace& run,
                           const std::vector<Position>& positions) {
  const auto inspect = [network](const Position& position, const Activations& activations) {
    const auto plain = plain_outputs(network->shape(), plain_pass(*network, position));
    for (int k = 0; k < network->shape().outputs(); ++k) {
      require_at(std::abs(activations.outputs[k] - plain[k]) <= rounding_bound(*network, k),
                 "the values differ by more than rounding", position);
    }
  };
  return traced_gate("integer against floating-point values", network, run, positions, inspect);
}

Gate network_mirror_gate(const SharedNetwork& network, const Trace& run, std::size_t count) {
  return traced_gate("the network's mirror symmetry", network, run, sample_positions(count),
                     [=](const Position& position, const Activations& activations) {
                       Activations other;
                       run(*network, mirrored(position), other);
                       require_at(other.outputs == activations.outputs,
                                  "the mirror image has another value", position);
                     });
}

Gate network_gradient_gate(NetworkKind kind, const Backpropagate& run) {
  return {gate_name(kind, "gradient against finite differences"), [=] {
            const NetworkWeights weights(initial_network(small_shape(kind), 1));
            int checked = 0;
            for (const Position& position : sample_positions(40)) {
              if (checked < 8 && check_gradient(weights, position, run)) ++checked;
            }
            if (checked == 0) throw GateFailure("no position was clear of the corners");
            return fmt::format("every head weight and accumulator on {} positions", checked);
          }};
}

Gate network_training_gate(const TrainBriefly& train) {
  return {"value: the same training on any threads and vector target", [=] {
            const std::string expected = train(1);
            if (train(3) != expected) throw GateFailure("three threads train other weights");
            return "1 and 3 threads; " + for_each_vector_target([&](const std::string& target) {
                     if (train(2) != expected) throw GateFailure(target + " trains other weights");
                   });
          }};
}

std::string train_briefly(int threads) {
  const auto learner = make_value_learner({.shape = small_shape(NetworkKind::kValue),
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

Network extreme_network(const NetworkShape& shape, bool mixed) {
  Network network(shape);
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

GateSuite value_suite() {
  const auto recognises = [](const std::filesystem::path& file) {
    return is_network_file(file, NetworkKind::kValue);
  };
  return {"value", recognises, built_in_gates, model_only_gates};
}

}  // namespace drop7
