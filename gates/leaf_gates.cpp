#include "gates/leaf_gates.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gates/samples.h"

namespace drop7 {
namespace {

using Positions = std::span<const Position>;

std::vector<double> values_of(const Leaf& leaf, Positions positions) {
  std::vector<double> values(positions.size());
  leaf.evaluate(positions, values);
  return values;
}

std::vector<double> errors_of(const Leaf& leaf, Positions positions) {
  std::vector<double> values(positions.size());
  std::vector<double> errors(positions.size());
  leaf.evaluate_with_errors(positions, values, errors);
  return errors;
}

// Whether two values are the same: bit for bit, unless the leaf has a tolerance.
struct Same {
  double slack = 0;

  bool operator()(double a, double b) const {
    return slack == 0 ? identical(a, b) : std::abs(a - b) <= slack;
  }
};

Same sameness_for(const LoadedLeaf& leaf, Positions positions) {
  double largest = 0;
  for (const double value : values_of(*leaf.leaf, positions))
    largest = std::max(largest, std::abs(value));
  return {leaf.info.tolerance * largest};
}

void require_same(Positions positions, std::span<const double> a, std::span<const double> b,
                  std::string_view fault, Same same = {}) {
  for (std::size_t i = 0; i < positions.size(); ++i)
    require_at(same(a[i], b[i]), fault, positions[i]);
}

void check_batches(const Leaf& leaf, std::vector<Position> positions, Same same) {
  constexpr std::string_view kFault = "a value depends on its batch";
  std::vector<double> values = values_of(leaf, positions);
  std::ranges::reverse(positions);
  std::ranges::reverse(values);
  for (std::size_t first = 0, size = 1; first < positions.size(); first += size, size += 3) {
    const Positions batch =
        Positions(positions).subspan(first, std::min(size, positions.size() - first));
    require_same(batch, values_of(leaf, batch), std::span(values).subspan(first), kFault, same);
    require_at(same(leaf.value_of(batch[0]), values[first]), kFault, batch[0]);
  }
}

void check_discs(const Leaf& leaf, std::vector<Position> positions, Same same) {
  const std::vector<double> as_dealt = values_of(leaf, positions);
  std::vector<DiscSet> wanted(positions.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i] = kEveryDisc - i * 37 % kEveryDisc;
  std::vector<DiscValues> shared(positions.size());
  leaf.evaluate_discs(positions, wanted, shared);
  for (int index = 0; index < kDiscs; ++index) {
    for (Position& position : positions) position.next_disc = static_cast<std::uint8_t>(index + 1);
    const std::vector<double> values = values_of(leaf, positions);
    if (!leaf.reads_next_disc()) {
      require_same(positions, values, as_dealt, "the leaf reads the next disc but says not", same);
    }
    for (std::size_t i = 0; i < positions.size(); ++i) {
      require_at((wanted[i] >> index & 1) == 0 || same(shared[i][index], values[i]),
                 "evaluate_discs differs from evaluate", positions[i]);
    }
  }
}

std::string positions_text(std::size_t count) { return fmt::format("{} positions", count); }

}  // namespace

Gate finite_leaf_gate(const LoadedLeaf& leaf, std::size_t count) {
  return {leaf.info.name + " leaf: finite values", [leaf = leaf.leaf, count] {
            const std::vector<Position> positions = sample_positions(count);
            const std::vector<double> values = values_of(*leaf, positions);
            for (std::size_t i = 0; i < count; ++i) {
              require_at(std::isfinite(values[i]), "a value is not finite", positions[i]);
            }
            if (!leaf->predicts_errors()) return positions_text(count);
            const std::vector<double> errors = errors_of(*leaf, positions);
            for (std::size_t i = 0; i < count; ++i) {
              require_at(std::isfinite(errors[i]) && errors[i] > 0,
                         "a predicted error is not finite and above 0", positions[i]);
            }
            return positions_text(count);
          }};
}

Gate leaf_batch_gate(const LoadedLeaf& leaf, std::size_t count) {
  return {leaf.info.name + " leaf: same in any batch", [leaf, count] {
            const std::vector<Position> positions = sample_positions(count);
            const Same same = sameness_for(leaf, positions);
            check_batches(*leaf.leaf, positions, same);
            check_discs(*leaf.leaf, positions, same);
            return positions_text(count);
          }};
}

Gate leaf_vector_gate(const LoadedLeaf& leaf, std::size_t count) {
  return {leaf.info.name + " leaf: same on every vector target", [leaf = leaf.leaf, count] {
            const std::vector<Position> positions = sample_positions(count);
            const std::vector<double> usual = values_of(*leaf, positions);
            const std::vector<double> errors = errors_of(*leaf, positions);
            return for_each_vector_target([&](const std::string& target) {
              require_same(positions, values_of(*leaf, positions), usual,
                           target + " gives another value");
              require_same(positions, errors_of(*leaf, positions), errors,
                           target + " predicts another error");
            });
          }};
}

Gate leaf_reference_gate(const LoadedLeaf& leaf, std::function<double(const Position&)> reference,
                         std::size_t count) {
  return {leaf.info.name + " leaf: against the plain reference",
          [leaf = leaf.leaf, reference = std::move(reference), count] {
            const std::vector<Position> positions = sample_positions(count);
            std::vector<double> expected(count);
            std::ranges::transform(positions, expected.begin(), reference);
            require_same(positions, values_of(*leaf, positions), expected, "the values differ");
            return positions_text(count);
          }};
}

Gates leaf_gates(const LoadedLeaf& leaf, std::size_t count) {
  Gates gates = {finite_leaf_gate(leaf, count), leaf_batch_gate(leaf, count)};
  if (leaf.info.tolerance == 0) gates.push_back(leaf_vector_gate(leaf, count));
  return gates;
}

}  // namespace drop7
