#include "checks/leaf_checks.h"

#include <algorithm>
#include <cmath>

namespace drop7 {
namespace {

std::vector<double> values_of(const Leaf& leaf, const Positions& positions) {
  std::vector<double> values(positions.size());
  leaf.evaluate(positions, values);
  return values;
}

std::vector<double> errors_of(const Leaf& leaf, const Positions& positions) {
  std::vector<double> values(positions.size());
  std::vector<double> errors(positions.size(), kUsualLeafError);
  if (leaf.predicts_errors()) leaf.evaluate_with_errors(positions, values, errors);
  return errors;
}

// Whether two values are the same: bit for bit, unless the leaf has a tolerance.
struct Same {
  double slack = 0;

  bool operator()(double a, double b) const {
    return slack == 0 ? identical(a, b) : std::abs(a - b) <= slack;
  }
};

void require_same(const Positions& positions, std::span<const double> a, std::span<const double> b,
                  std::string_view fault, Same same = {}) {
  for (std::size_t i = 0; i < positions.size(); ++i)
    require_at(same(a[i], b[i]), fault, positions[i]);
}

void check_batches(const Leaf& leaf, Positions positions, Same same) {
  constexpr std::string_view kFault = "a value depends on its batch";
  std::vector<double> values = values_of(leaf, positions);
  std::ranges::reverse(positions);
  std::ranges::reverse(values);
  for (std::size_t first = 0, size = 1; first < positions.size(); first += size, size += 3) {
    const Positions batch(&positions[first],
                          positions.data() + std::min(first + size, positions.size()));
    require_same(batch, values_of(leaf, batch), std::span(values).subspan(first), kFault, same);
    require_at(same(leaf.value_of(batch[0]), values[first]), kFault, batch[0]);
  }
}

void check_discs(const Leaf& leaf, Positions positions, Same same) {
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

}  // namespace

Check finite_leaf_check(const LoadedLeaf& leaf, std::size_t count) {
  return batch_check(
      leaf.info.name + " leaf: finite values", count, [=](const Positions& positions) {
        const std::vector<double> values = values_of(*leaf.leaf, positions);
        const std::vector<double> errors = errors_of(*leaf.leaf, positions);
        for (std::size_t i = 0; i < count; ++i) {
          require_at(std::isfinite(values[i]), "a value is not finite", positions[i]);
          require_at(std::isfinite(errors[i]) && errors[i] > 0,
                     "a predicted error is not finite and above 0", positions[i]);
        }
      });
}

Check leaf_batch_check(const LoadedLeaf& leaf, std::size_t count) {
  return batch_check(leaf.info.name + " leaf: same in any batch", count, [=](const Positions& all) {
    double largest = 0;
    for (const double value : values_of(*leaf.leaf, all))
      largest = std::max(largest, std::abs(value));
    const Same same{leaf.info.tolerance * largest};
    check_batches(*leaf.leaf, all, same);
    check_discs(*leaf.leaf, all, same);
  });
}

Check leaf_vector_check(const LoadedLeaf& leaf, std::size_t count) {
  return {leaf.info.name + " leaf: same on every vector target", [leaf = leaf.leaf, count] {
            const Positions all = sample_positions(count);
            const std::vector<double> values = values_of(*leaf, all);
            const std::vector<double> errors = errors_of(*leaf, all);
            return for_each_vector_target([&] {
              require_same(all, values_of(*leaf, all), values, "the leaf gives another value");
              require_same(all, errors_of(*leaf, all), errors, "the leaf predicts another error");
            });
          }};
}

Check leaf_reference_check(const LoadedLeaf& leaf,
                           const std::function<double(const Position&)>& reference,
                           std::size_t count) {
  const auto verify = [=](const Positions& positions) {
    std::vector<double> expected(count);
    std::ranges::transform(positions, expected.begin(), reference);
    require_same(positions, values_of(*leaf.leaf, positions), expected, "the values differ");
  };
  return batch_check(leaf.info.name + " leaf: against the plain reference", count, verify);
}

Checks leaf_checks(const LoadedLeaf& leaf, std::size_t count) {
  Checks checks = {finite_leaf_check(leaf, count), leaf_batch_check(leaf, count)};
  if (leaf.info.tolerance == 0) checks.push_back(leaf_vector_check(leaf, count));
  return checks;
}

}  // namespace drop7
