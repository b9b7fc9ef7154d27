#include "stats/replicates.h"

#include <doctest/doctest.h>

#include <random>

namespace drop7::replicates_test {
namespace {

TEST_CASE("a recipe's bounds keep their promise with noisy training, where a screen's would not") {
  constexpr int kSweeps = 1000;
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  for (const double training_sd : {0.0, 0.5}) {
    int supported = 0;
    int by_games_alone = 0;
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      std::vector<double> reference(50);
      for (double& score : reference) score = normal(random);
      std::vector<std::vector<double>> differences(3, reference);
      for (std::vector<double>& replicate : differences) {
        const double strength = training_sd * normal(random);
        for (double& score : replicate) score = strength + normal(random) - score;
      }
      const ReplicatedMean gain = replicated_mean(differences);
      supported += gain.verdict() == Verdict::kSupported ? 1 : 0;
      by_games_alone += gain.mean > 1.68 * gain.games_error ? 1 : 0;
    }
    CHECK(supported > 0.01 * kSweeps);
    CHECK(supported < 0.08 * kSweeps);
    CHECK((by_games_alone > 0.15 * kSweeps) == (training_sd > 0));
  }
}

}  // namespace
}  // namespace drop7::replicates_test
