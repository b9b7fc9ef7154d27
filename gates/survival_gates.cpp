#include "gates/survival_gates.h"

#include <fmt/format.h>

#include <algorithm>

#include "drop7/seeded_game.h"
#include "gates/plain/network.h"
#include "gates/samples.h"
#include "nnue/exponential.h"
#include "nnue/network_file.h"
#include "search/blend_leaf.h"
#include "search/survival/leaf.h"

namespace drop7 {
namespace {

Gates network_gates(const std::shared_ptr<const SurvivalNetwork>& network,
                    Thoroughness thoroughness) {
  const bool full = thoroughness == Thoroughness::kFull;
  const auto reference = [network](const Position& position) {
    return plain_outputs(*network, plain_pass(*network, position));
  };
  // With no weights named, a blend of 0 has no model that it could touch.
  return {SurvivalGates::rounding(network, trace_survival, played_positions(full ? 4096 : 100)),
          survival_reference_gate(reference, full ? 200 : 20),
          survival_leaf_gate(network, make_survival_leaf(network), full ? 4096 : 100),
          survival_blend_gate(make_policy({.policy = "survival-d2s5", .blend = 0}),
                              make_policy({"fair-d2s5"}), full ? 100 : 10)};
}

bool is_convolutional(const PolicySpec& spec) {
  return !spec.weights.empty() && is_published_network(spec.weights) &&
         read_published_network(spec.weights).file.kind == TensorFile::kConvolutional;
}

Gates file_gates(const PolicySpec& spec, Thoroughness thoroughness) {
  if (is_convolutional(spec))
    return {parity_gate(read_published_network(spec.weights),
                        thoroughness == Thoroughness::kFull ? 32 : 2)};
  if (is_published_network(spec.weights)) return {};  // it is its own plain definition
  return network_gates(
      std::make_shared<SurvivalNetwork>(read_network<SurvivalNetwork>(spec.weights).network),
      thoroughness);
}

// No survival network is built in, so these run on an untrained one.
Gates untrained_gates() {
  const std::shared_ptr<const SurvivalNetwork> network =
      std::make_shared<SurvivalNetwork>(initial_survival_network(kSurvivalShape, 1));
  Gates gates = {
      SurvivalGates::features(trace_survival, 2000),
      SurvivalGates::gradient(initial_survival_network, trace_survival, backpropagate_survival)};
  append(gates, network_gates(network, Thoroughness::kFull));
  const LoadedLeaf leaf{make_survival_leaf(network), {"survival"}};
  append(gates, model_gates(blend(load_leaf({"fair"}), leaf, 0.5), Thoroughness::kQuick));
  return gates;
}

}  // namespace

std::vector<Position> played_positions(std::size_t count) {
  const auto policy = make_policy({"fair-d1s5"});
  std::vector<Position> positions;
  for (std::uint32_t seed = 0x01000000; positions.size() < count; ++seed) {
    for (SeededGame game(seed); !game.position().is_finished() && positions.size() < count;) {
      positions.push_back(game.position());
      game.play(policy->decide(game.position()).column);
    }
  }
  return positions;
}

Gate survival_reference_gate(const PlainOutputs& reference, std::size_t count) {
  return {"survival: the reference repeats", [=] {
            const std::vector<Position> positions = sample_positions(count);
            std::vector<std::vector<double>> first(count);
            std::ranges::transform(positions, first.begin(), reference);
            for (std::size_t i = count; i-- > 0;) {
              require_at(std::ranges::equal(reference(positions[i]), first[i], identical),
                         "the outputs changed", positions[i]);
            }
            return fmt::format("{} positions", count);
          }};
}

Gate survival_leaf_gate(const std::shared_ptr<const SurvivalNetwork>& network,
                        const std::shared_ptr<const Leaf>& leaf, std::size_t count) {
  return {"survival: the leaf is the traced network", [=] {
            const std::vector<Position> positions = played_positions(count);
            std::vector<DiscValues> values(count);
            leaf->evaluate_discs(positions, std::vector(count, kEveryDisc), values);
            Activations activations;
            for (std::size_t i = 0; i < count; ++i) {
              Position position = positions[i];
              for (position.next_disc = 1; position.next_disc <= kDiscs; ++position.next_disc) {
                trace_survival(*network, position, activations);
                const double moves = exponential(activations.outputs[kLifetimeOutput]) - 1;
                require_at(identical(values[i][position.next_disc - 1], kPointsPerMove * moves),
                           "the values differ", position);
              }
            }
            return fmt::format("{} boards", count);
          }};
}

Gate survival_blend_gate(const SharedPolicy& unblended, const SharedPolicy& fair,
                         std::size_t count) {
  return {"survival: a blend of 0 is the fair arm", [=] {
            for (const Position& position : sample_positions(count)) {
              const Decision ours = unblended->decide(position);
              const Decision theirs = fair->decide(position);
              require_at(ours.column == theirs.column && ours.values == theirs.values,
                         "the decisions differ", position);
            }
            return fmt::format("{} positions", count);
          }};
}

Gate parity_gate(const PublishedNetworkFile& read, std::size_t count) {
  return {"survival: the convolutions against the plain ones", [=] {
            constexpr double kTolerance = 2e-3;  // the published one
            double worst = 0;
            const std::vector<Position> positions = played_positions(7 * count);
            for (std::size_t i = 6; i < positions.size(); i += 7) {
              const Outputs fast = read.network->outputs(positions[i]);
              const std::vector<double> plain =
                  plain_convolutional_outputs(read.file, positions[i]);
              for (std::size_t k = 0; k < plain.size(); ++k) {
                const double error = std::abs(fast[k] - plain[k]) /
                                     std::max({std::abs(plain[k]), std::abs(double{fast[k]}), 1.0});
                require_at(error <= kTolerance, "an output differs", positions[i]);
                worst = std::max(worst, error);
              }
            }
            return fmt::format("{} positions, worst error {:.1e}", count, worst);
          }};
}

GateSuite survival_suite() {
  const auto recognises = [](const fs::path& file) {
    return is_network_file(file, NetworkKind::kSurvival) || is_published_network(file);
  };
  return {"survival", recognises, untrained_gates, file_gates, is_convolutional};
}

}  // namespace drop7
