#include "train/value/redesign.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "checks/check.h"
#include "checks/network_checks.h"

namespace drop7::redesign_test {
namespace {

// The values, and then the errors.
std::vector<double> answers_of(const ValueNetwork& network) {
  const std::vector<Position> positions = sample_positions(200);
  std::vector<double> answers(2 * positions.size());
  evaluate(network, positions, std::span(answers).first(positions.size()),
           std::span(answers).last(positions.size()));
  return answers;
}

}  // namespace

TEST_CASE("growing changes no value, in the file too") {
  const std::vector<double> expected = answers_of(load_network({})->network);
  ValueNetwork network = read_builtin_network().network;
  const std::vector<std::pair<int, std::vector<std::string>>> designs = {
      {256, {"popping"}}, {320, {"popping"}}, {512, {"numbers", "popping"}}};
  for (const auto& [width, inputs] : designs) {
    const std::string bytes =
        network_bytes(redesigned(std::move(network), {width, 64, true}, inputs), {});
    network = parse_network<ValueNetwork>(bytes_of(bytes), "grown").network;
    CHECK(network.shape().width == width);
    CHECK(network.input_names() == inputs);
    CHECK(answers_of(network) == expected);
  }
}

TEST_CASE("nor does it with weights at their limits, or inputs that change places") {
  ValueNetwork network = extreme_network({64, 16, true}, true, {"popping"});
  const std::vector<double> expected = answers_of(network);
  const std::string bytes =
      network_bytes(redesigned(std::move(network), {448, 48, true}, {"numbers", "popping"}), {});
  CHECK(answers_of(parse_network<ValueNetwork>(bytes_of(bytes), "grown").network) == expected);
}

TEST_CASE("narrowing drops first the units that do nothing") {
  const ValueNetwork& built_in = load_network({})->network;
  ValueNetwork wide = redesigned(read_builtin_network().network, {384, 64, true}, {});
  CHECK(answers_of(redesigned(std::move(wide), built_in.shape(), {})) == answers_of(built_in));

  const std::vector<double> whole = answers_of(built_in);
  const std::vector<double> fewer =
      answers_of(redesigned(read_builtin_network().network, {256, 48, true}, {}));
  std::vector<double> changes(whole.size() / 2);
  for (std::size_t i = 0; i < changes.size(); ++i) changes[i] = std::abs(fewer[i] - whole[i]);
  std::ranges::sort(changes);
  CHECK(changes[changes.size() / 2] < 3000);
  CHECK(changes.back() > 0);
}

}  // namespace drop7::redesign_test
