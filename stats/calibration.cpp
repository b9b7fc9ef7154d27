#include "stats/calibration.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "base/runtime/host.h"
#include "base/runtime/parallel.h"
#include "base/runtime/progress.h"
#include "drop7/error.h"
#include "stats/statistics.h"

namespace drop7 {
namespace {

// Real games, with no true difference between the arms.
std::vector<SeedOutcomes> levelled(std::vector<SeedOutcomes> seeds, NoDifference kind) {
  const std::size_t arms = seeds.front().size();
  for (std::size_t i = 0, count = seeds.size(); kind == NoDifference::kSwapped && i < count; ++i) {
    SeedOutcomes swapped = seeds[i];
    std::rotate(swapped.begin(), swapped.begin() + arms / 2, swapped.end());
    seeds.push_back(swapped);
  }
  // With every mean at 0, the arms are level whatever their betas. Identical games differ by 0 in
  // any world, so they are levelled apart from the rest.
  const auto parted = std::stable_partition(seeds.begin(), seeds.end(), is_identical);
  for (const std::span<SeedOutcomes> part :
       {std::span(seeds.begin(), parted), {parted, seeds.end()}}) {
    for (std::size_t arm = 0; arm < arms; ++arm) {
      for (const auto figure : {&ArmOutcome::score, &ArmOutcome::luck}) {
        double sum = 0;
        for (const SeedOutcomes& seed : part) sum += seed[arm].*figure;
        for (SeedOutcomes& seed : part) seed[arm].*figure -= sum / part.size();
      }
    }
  }
  return seeds;
}

// The candidate gains `effect` a game on average, all of it in the games that are not identical.
std::vector<SeedOutcomes> with_gain(std::vector<SeedOutcomes> seeds, double effect) {
  const double parted = seeds.size() - std::ranges::count_if(seeds, is_identical);
  for (SeedOutcomes& seed : seeds) {
    if (!is_identical(seed)) seed.front().score += effect * seeds.size() / parted;
  }
  return seeds;
}

// Whether the verdict is supported, and whether the gate passes.
std::pair<bool, bool> simulated_screen(const std::vector<SeedOutcomes>& population, Pcg64& random,
                                       const CalibrationSettings& settings) {
  std::vector<SeedOutcomes> seeds(settings.games);
  for (SeedOutcomes& seed : seeds) seed = population[random.below(population.size())];
  const std::vector<double> differences =
      adjusted_sides(seeds, BetaRule::kOtherGames).differences();
  if (t_lower_bound(differences) <= 0) return {false, false};  // whatever the bootstrap says
  const Contrast contrast = contrast_of(differences, settings.bootstrap);
  for (SeedOutcomes& seed : seeds) {
    for (ArmOutcome& outcome : seed) outcome.luck = 0;
  }
  const PairedScores raw = adjusted_sides(seeds, BetaRule::kFixed);
  return {contrast.verdict() == Verdict::kSupported,
          gate_of(contrast, raw.candidate, raw.reference, 0).passes()};
}

}  // namespace

bool PassRate::keeps_promise(int experiments) const {
  return rate <= promise + 3 * std::sqrt(promise * (1 - promise) / experiments);
}

std::vector<PassRate> pass_rates(const std::vector<SeedOutcomes>& seeds, NoDifference kind,
                                 bool real_effect, const CalibrationSettings& settings) {
  const auto sd_in = [](const std::vector<SeedOutcomes>& games) {
    return sd_of(adjusted_sides(games, BetaRule::kOtherGames).differences());
  };
  if (sd_in(seeds) == 0)
    throw UserError("the differences never vary, so there is nothing to resample");
  const std::vector<SeedOutcomes> population = levelled(seeds, kind);
  const double sd = real_effect ? sd_in(population) : 0;
  const auto for_screens = with_gain(population, visible_effect(sd, settings.games));
  const auto for_stages = with_gain(population, sd * settings.sequential_effect);
  const auto stage = [&](const StageRule& rule, Pcg64& random) {
    SequentialTest test(rule, settings.sequential_effect);
    Adjuster adjuster;
    for (int game = 0; game < settings.stage_games && !test.decided(); ++game)
      test.add(adjuster.next_difference(for_stages[random.below(for_stages.size())]));
    return test;
  };

  std::vector<PassRate> rates = {{"verdict supported", kAlpha},
                                 {"gate", kAlpha},
                                 {"short stage", kStages[0].alpha},
                                 {"held-out stage", kStages[1].alpha},
                                 {"both stages", kStages[0].alpha * kStages[1].alpha}};
  std::mutex mutex;
  const auto tally = [&](std::size_t test, bool passed, std::uint64_t games) {
    const std::lock_guard lock(mutex);
    rates[test].rate += passed ? 1 : 0;
    rates[test].mean_games += games;
  };
  ProgressMeter meter("Simulating", settings.experiments, "experiments");
  parallel_for(settings.threads, settings.experiments, [&](std::uint64_t experiment) {
    if (stop_requested()) throw Interrupted("interrupted in the simulation");
    Pcg64 random(experiment);
    const auto [supported, gate] = simulated_screen(for_screens, random, settings);
    const SequentialTest first = stage(kStages[0], random);
    const SequentialTest second = stage(kStages[1], random);
    tally(0, supported, settings.games);
    tally(1, gate, settings.games);
    tally(2, first.passed(), first.games());
    tally(3, second.passed(), second.games());
    tally(4, first.passed() && second.passed(),
          first.games() + (first.passed() ? second.games() : 0));
    meter.advance();
  });
  for (PassRate& rate : rates) {
    rate.rate /= settings.experiments;
    rate.mean_games /= settings.experiments;
  }
  return rates;
}

}  // namespace drop7
