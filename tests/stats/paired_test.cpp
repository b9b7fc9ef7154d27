#include "stats/paired.h"

#include <doctest/doctest.h>

#include <random>

namespace drop7::paired_test {
namespace {

// Two arms of equal strength, with betas of 0.2 and 1, that part only after bad luck.
std::vector<SeedOutcomes> block_of(std::size_t seeds, std::mt19937& random) {
  std::normal_distribution<double> normal;
  std::vector<SeedOutcomes> block;
  while (block.size() < seeds) {
    const double shared = normal(random);
    const bool parts = shared < 0;
    const auto outcome = [&](double beta, std::size_t game) {
      const double luck = shared + (parts ? normal(random) : 0);
      return ArmOutcome{0.6 * luck, luck, beta, false, game};
    };
    block.push_back({outcome(0.2, 0), outcome(1, parts ? 1 : 0)});
  }
  return block;
}

TEST_CASE("identical games add no noise, and the mean stays unbiased where luck picks them") {
  std::mt19937 random(1);
  for (const BetaRule rule : {BetaRule::kOtherGames, BetaRule::kEarlierGames}) {
    std::vector<double> means;
    std::vector<double> zeroed_means;
    for (int trial = 0; trial < 4000; ++trial) {
      const std::vector<SeedOutcomes> block = block_of(3, random);
      means.push_back(mean_of(adjusted_sides(block, rule).differences()));
      std::vector<double> zeroed = adjusted_sides(block, rule, false).differences();
      for (std::size_t i = 0; i < block.size(); ++i) zeroed[i] *= is_identical(block[i]) ? 0 : 1;
      zeroed_means.push_back(mean_of(zeroed));
    }
    CHECK(std::abs(mean_of(means)) < 3 * standard_error_of(means));
    CHECK(std::abs(mean_of(zeroed_means)) > 10 * standard_error_of(zeroed_means));
  }

  const std::vector<SeedOutcomes> block = block_of(100, random);
  const std::vector<double> differences =
      adjusted_sides(block, BetaRule::kOtherGames).differences();
  CHECK(std::ranges::count_if(block, is_identical) > 30);
  for (std::size_t i = 0; i < block.size(); ++i)
    CHECK((!is_identical(block[i]) || differences[i] == 0));
}

TEST_CASE("arms that never play the same game keep their own betas") {
  const std::vector<SeedOutcomes> block(2, {{10, 4, 0.5, false, 0}, {5, 2, 1, false, 1}});
  CHECK(adjusted_sides(block, BetaRule::kOtherGames).differences() == std::vector<double>{5, 5});
}

TEST_CASE("in a difference of differences only the arms that play alike share a beta") {
  // The first arm plays as the third, and the second as the fourth.
  const SeedOutcomes alike = {
      {10, 4, 1, false, 0}, {5, 2, 0.25, false, 1}, {10, 4, 2, false, 0}, {5, 2, 0.75, false, 1}};
  CHECK(is_identical(alike));
  const PairedScores sides = adjusted_sides({alike, alike}, BetaRule::kOtherGames);
  CHECK(sides.candidate[0] == (10 - 1.5 * 4) - (5 - 0.5 * 2));
  CHECK(sides.differences()[0] == 0);
}

}  // namespace
}  // namespace drop7::paired_test
