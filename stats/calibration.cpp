#include "stats/calibration.h"

#include <array>
#include <atomic>
#include <cmath>

#include "base/runtime/parallel.h"
#include "base/runtime/progress.h"
#include "drop7/error.h"
#include "stats/pcg64.h"

namespace drop7 {
namespace {

// Real games, with no true difference between the arms.
class Population {
 public:
  Population(const PairedScores& raw, const PairedScores& deciding, NoDifference kind)
      : raw_(raw), differences_(deciding.differences()) {
    if (kind == NoDifference::kSwapped) {
      raw_.candidate.insert(raw_.candidate.end(), raw.reference.begin(), raw.reference.end());
      raw_.reference.insert(raw_.reference.end(), raw.candidate.begin(), raw.candidate.end());
      for (const double difference : deciding.differences()) differences_.push_back(-difference);
    }
    const double raw_gain = mean_of(raw_.differences());
    const double gain = mean_of(differences_);
    for (double& score : raw_.candidate) score -= raw_gain;
    for (double& difference : differences_) difference -= gain;
    sd_ = sd_of(differences_);
  }

  double sd() const { return sd_; }

  // Whether the verdict is supported, and whether the gate passes.
  std::pair<bool, bool> screen(double effect, Pcg64& random,
                               const CalibrationSettings& settings) const {
    PairedScores raw;
    std::vector<double> differences;
    for (int game = 0; game < settings.games; ++game) {
      const std::uint32_t pair = random.below(differences_.size());
      raw.candidate.push_back(raw_.candidate[pair] + effect);
      raw.reference.push_back(raw_.reference[pair]);
      differences.push_back(differences_[pair] + effect);
    }
    if (t_lower_bound(differences) <= 0) return {false, false};  // whatever the bootstrap says
    const Contrast contrast = contrast_of(differences, settings.bootstrap);
    return {contrast.verdict() == Verdict::kSupported,
            gate_of(contrast, raw.candidate, raw.reference, 0).passes()};
  }

  SequentialTest stage(const StageRule& rule, double effect, Pcg64& random,
                       const CalibrationSettings& settings) const {
    SequentialTest test(rule, settings.sequential_effect);
    for (int game = 0; game < settings.stage_games && !test.decided(); ++game) {
      test.add(differences_[random.below(differences_.size())] + effect);
    }
    return test;
  }

 private:
  PairedScores raw_;
  std::vector<double> differences_;
  double sd_;
};

struct Tally {
  const char* test;
  double promise;
  std::atomic<std::uint64_t> passes = 0;
  std::atomic<std::uint64_t> games = 0;

  void add(bool passed, std::uint64_t played) {
    passes += passed ? 1 : 0;
    games += played;
  }
};

}  // namespace

bool PassRate::keeps_promise(int experiments) const {
  return rate <= promise + 3 * std::sqrt(promise * (1 - promise) / experiments);
}

std::vector<PassRate> pass_rates(const PairedScores& raw, const PairedScores& deciding,
                                 NoDifference kind, bool real_effect,
                                 const CalibrationSettings& settings) {
  if (sd_of(deciding.differences()) == 0)
    throw UserError("the differences never vary, so there is nothing to resample");
  const Population population(raw, deciding, kind);
  const double sd = real_effect ? population.sd() : 0;
  std::array<Tally, 5> tallies = {{{"verdict supported", kAlpha},
                                   {"gate", kAlpha},
                                   {"short stage", kStages[0].alpha},
                                   {"held-out stage", kStages[1].alpha},
                                   {"both stages", kStages[0].alpha * kStages[1].alpha}}};
  ProgressMeter meter("Simulating", settings.experiments, "experiments");
  parallel_for(settings.threads, settings.experiments, [&](std::uint64_t experiment) {
    Pcg64 random(experiment);
    const auto [supported, gate] =
        population.screen(visible_effect(sd, settings.games), random, settings);
    tallies[0].add(supported, settings.games);
    tallies[1].add(gate, settings.games);
    const SequentialTest first =
        population.stage(kStages[0], sd * settings.sequential_effect, random, settings);
    const SequentialTest second =
        population.stage(kStages[1], sd * settings.sequential_effect, random, settings);
    tallies[2].add(first.passed(), first.games());
    tallies[3].add(second.passed(), second.games());
    tallies[4].add(first.passed() && second.passed(),
                   first.games() + (first.passed() ? second.games() : 0));
    meter.advance();
  });
  std::vector<PassRate> rates;
  rates.reserve(tallies.size());
  for (const Tally& tally : tallies) {
    rates.push_back({tally.test, tally.promise,
                     static_cast<double>(tally.passes) / settings.experiments,
                     static_cast<double>(tally.games) / settings.experiments});
  }
  return rates;
}

}  // namespace drop7
